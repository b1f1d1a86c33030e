#include "metrics/excess_rejection.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;

class ExcessRejectionTest : public QObject {
    Q_OBJECT

private slots:
    void theChanceIsScipysFisherExact() {
        const std::vector<std::tuple<RejectionCount, RejectionCount, double>> cases{
            {{3, 3}, {50, 1000}, 0.00013971616529213202},
            {{12, 100}, {5, 100}, 0.06308943063184522},
            {{0, 20}, {5, 100}, 1.0},
            {{40, 300}, {0, 19}, 0.0723817670009701},
            {{5300, 100000}, {500, 10000}, 0.10385865686695342},
            {{20, 20}, {19, 19}, 1.0},
            {{600, 1000}, {50000, 1000000}, 0.0},
            {{5, 100}, {30, 100}, 0.9999997976656122}};
        for (const auto& [folder, id, chance] : cases) {
            VERIFY_NEAR(chanceOfSoManyRejections(folder, id), chance, 1e-8 * chance);
        }
    }

    void itTakesBothEvidenceAndSize() {
        QVERIFY(isFarAbove({30, 100}, {50, 1000}));
        QVERIFY(isFarAbove({950, 1000}, {600, 1000}));
        QVERIFY(!isFarAbove({2, 2}, {50, 1000}));
        QVERIFY(!isFarAbove({1500, 10000}, {1, 20}));
        QVERIFY(!isFarAbove({60000, 1000000}, {50000, 1000000}));
        QVERIFY(!isFarAbove({3000, 1000000}, {1000, 1000000}));
        QVERIFY(!isFarAbove({0, 0}, {5, 100}) && !isFarAbove({100, 100}, {0, 0}));
    }

    // With a cut from 39 ID images, the true rate is over twice the 2.5 % aimed at one time in seven.
    void moreOfTheSameImagesRaiseNoAlarm() {
        std::mt19937 random(1);
        std::uniform_real_distribution score;
        int alarms = 0;
        int doubled = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            double cut = 1;
            for (int image = 0; image < 39; ++image) {
                cut = std::min(cut, score(random));
            }
            const std::size_t rejected = std::binomial_distribution<std::size_t>(5000, cut)(random);
            alarms += isFarAbove({rejected, 5000}, {0, 39}) ? 1 : 0;
            doubled += rejected > 250 ? 1 : 0;
        }
        QVERIFY(doubled > 400);
        QVERIFY2(alarms <= 10, qPrintable(QString::number(alarms)));
    }
};
OODSCOPE_TEST(ExcessRejectionTest)

#include "excess_rejection_test.moc"
