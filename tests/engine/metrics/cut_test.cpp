#include "metrics/cut.h"
#include "tests/support/test_support.h"

#include <algorithm>
#include <numeric>
#include <random>

using namespace oodscope;

namespace {

using Scores = std::vector<double>;

Scores oneTo(std::size_t count) {
    Scores scores(count);
    std::iota(scores.begin(), scores.end(), 1.0);
    return scores;
}

} // namespace

class CutTest : public QObject {
    Q_OBJECT

private slots:
    void acceptsAScoreThatEqualsTheCut() {
        QCOMPARE(countBelow(Scores{1, 2, 2, 3}, 2), 1U);
        QCOMPARE(countBelow(Scores{1, 2, 2, 3}, 9), 4U);
        QCOMPARE(countBelow({}, 2), 0U);
    }

    void liesHalfwayToTheNextLowerScore() { QCOMPARE(*cutKeeping(oneTo(100), 0.95), 4.5); }

    void agreesWithIntegerArithmeticForEveryThousandth() {
        const Scores all = oneTo(1000);
        for (std::size_t thousandths = 1; thousandths < 1000; ++thousandths) {
            const double keep = thousandths / 1000.0;
            for (std::size_t count = 0; count <= all.size(); ++count) {
                const auto scores = std::span(all).first(count);
                const std::size_t rank = (thousandths * (count + 1) + 999) / 1000;
                const auto cut = cutKeeping(scores, keep);
                QCOMPARE(cut ? count - countBelow(scores, *cut) : 0, rank <= count ? rank : 0);
            }
            QCOMPARE(scoresNeededToKeep(keep), 999 / (1000 - thousandths));
        }
        QCOMPARE(scoresNeededToKeep(0.95), 19U);
        QCOMPARE(scoresNeededToKeep(0.999999), 999'999U);
    }

    void keepsAllThatTie() { QCOMPARE(*cutKeeping(Scores{1, 3, 3, 3, 3, 3, 4}, 0.5), 2.0); }

    void dropsJustBelowTheLowestScoreWhenNoneIsLower() {
        for (const Scores& scores : {oneTo(19), Scores(30, 0.0), Scores(30, -7.0)}) {
            const double cut = *cutKeeping(scores, 0.95);
            QVERIFY(cut < scores.front() - 1e-5);
            QVERIFY(cut > scores.front() - 1e-2);
        }
    }

    void separatesNeighbouringDoubles() {
        const Scores scores{1, std::nextafter(1.0, 2.0), 5};
        QCOMPARE(countBelow(scores, *cutKeeping(scores, 0.5)), 1U);
    }

    void refusesAShareOutOfRange() {
        for (const double keep : {0.0, 1.0, std::nan("")}) {
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, cutKeeping(oneTo(5), keep));
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument, scoresNeededToKeep(keep));
        }
    }

    // Of uniform scores, a cut keeps exactly 1 − cut. The plain 95th largest would keep 94.1 %.
    void keepsItsShareOfNewImagesOnAverage() {
        constexpr int trials = 10'000;
        std::mt19937 random(3);
        Scores scores(100);
        double kept = 0;
        for (int trial = 0; trial < trials; ++trial) {
            std::ranges::generate(scores, [&] { return std::uniform_real_distribution()(random); });
            std::ranges::sort(scores);
            kept += (1 - *cutKeeping(scores, 0.95)) / trials;
        }
        QVERIFY(kept >= 0.95);
        VERIFY_NEAR(kept, 96.5 / 101, 0.001);
    }
};

OODSCOPE_TEST(CutTest)
#include "cut_test.moc"
