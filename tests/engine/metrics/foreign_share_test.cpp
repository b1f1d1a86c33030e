#include "metrics/foreign_share.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;

namespace {

std::vector<double> draw(std::size_t size, double foreignShare, double shift, std::mt19937& random) {
    std::vector<double> scores(size);
    for (std::size_t image = 0; image < size; ++image) {
        scores[image] = std::normal_distribution()(random) -
                        (static_cast<double>(image) < foreignShare * static_cast<double>(size) ? shift : 0);
    }
    std::ranges::sort(scores);
    return scores;
}

} // namespace

class ForeignShareTest : public QObject {
    Q_OBJECT

private slots:
    void aCleanSetSeldomShowsAnExcess_data() {
        QTest::addColumn<int>("id");
        QTest::addColumn<int>("audit");
        QTest::newRow("few ID images") << 25 << 3000;
        QTest::newRow("a small set") << 1000 << 20;
        QTest::newRow("both large") << 1000 << 1000;
    }

    void aCleanSetSeldomShowsAnExcess() {
        QFETCH(int, id);
        QFETCH(int, audit);
        std::mt19937 random(id);
        int alarms = 0;
        for (int trial = 0; trial < 400; ++trial) {
            const ForeignShare share =
                estimateForeignShare(draw(id, 0, 0, random), draw(audit, 0, 0, random));
            alarms += share.isBeyondChance() ? 1 : 0;
            QVERIFY(share.isBeyondChance() || share.estimate == 0);
        }
        QVERIFY2(alarms <= 20, qPrintable(QString::number(alarms)));
    }

    void theShareIsFoundAndItsBoundHolds_data() {
        QTest::addColumn<double>("foreign");
        QTest::newRow("2 %") << 0.02;
        QTest::newRow("40 %") << 0.4;
    }

    void theShareIsFoundAndItsBoundHolds() {
        QFETCH(double, foreign);
        std::mt19937 random(static_cast<unsigned>(100 * foreign));
        double mean = 0;
        int broken = 0;
        for (int trial = 0; trial < 100; ++trial) {
            const ForeignShare share =
                estimateForeignShare(draw(3000, 0, 0, random), draw(3000, foreign, 5, random));
            QVERIFY(share.isBeyondChance());
            mean += share.estimate / 100;
            broken += share.atLeast > foreign ? 1 : 0;
        }
        VERIFY_NEAR(mean, foreign, 0.1 * foreign);
        QVERIFY(broken <= 5);
    }

    void equalScoresAreNoEvidence() {
        QVERIFY(!estimateForeignShare(std::vector(500, 1.0), std::vector(500, 1.0)).isBeyondChance());
    }
};

OODSCOPE_TEST(ForeignShareTest)

#include "foreign_share_test.moc"
