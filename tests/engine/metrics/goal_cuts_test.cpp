#include "metrics/binomial.h"
#include "metrics/cut.h"
#include "metrics/least_cost.h"
#include "metrics/selective_risk.h"
#include "tests/engine/metrics/fixture_cases.h"

#include <numeric>
#include <random>

using namespace oodscope;
using test::numbersIn;

namespace {

using Scores = std::vector<double>;

std::vector<GradedScore> allRight(std::size_t count) {
    std::vector<GradedScore> images(count);
    for (std::size_t index = 0; index < count; ++index) {
        images[index].score = static_cast<double>(index);
    }
    return images;
}

} // namespace

class GoalCutsTest : public QObject {
    Q_OBJECT

private slots:
    void matchesSciPyAndScikitLearn_data() { test::addCases("metrics/threshold.json"); }
    void matchesSciPyAndScikitLearn() {
        QFETCH(const QJsonObject, expected);
        for (const auto& entry : expected["binomial"].toArray()) {
            const Scores row = numbersIn(entry);
            VERIFY_NEAR(binomialAtMost(std::size_t(row[0]), std::size_t(row[1]), row[2]) / row[3], 1, 1e-7);
        }

        const Scores id = numbersIn(expected["id"]);
        const double confident = cutKeepingConfidently(id, expected["keep"].toDouble()).value();
        QCOMPARE(id.size() - countBelow(id, confident), std::size_t(expected["kept_confidently"].toInt()));

        const std::vector<Scores> outliers{numbersIn(expected["outliers"][0]),
                                           numbersIn(expected["outliers"][1])};
        const LeastCost costs{expected["outlier_rate"].toDouble(), expected["outlier_cost"].toDouble()};
        const double cheapest = cheapestCut(id, outliers, costs).value();
        const auto rejected = [&](const Scores& scores) {
            return 1.0 * countBelow(scores, cheapest) / scores.size();
        };
        VERIFY_NEAR(
            expectedCost(costs, rejected(id), 1 - (rejected(outliers[0]) + rejected(outliers[1])) / 2),
            expected["least_cost"].toDouble(), 1e-12);

        std::vector<GradedScore> graded;
        for (const double wrong : numbersIn(expected["wrong"])) {
            graded.push_back({id[graded.size()], wrong != 0});
        }
        Scores right;
        Scores wrong;
        for (const RiskStep& step : riskSteps(graded)) {
            right.push_back(static_cast<double>(step.accepted - step.wrong));
            wrong.push_back(static_cast<double>(step.wrong));
        }
        QCOMPARE(right, numbersIn(expected["right_by_step"]));
        QCOMPARE(wrong, numbersIn(expected["wrong_by_step"]));
    }

    void theImagesSaidToBeNeededAreJustEnough() {
        QCOMPARE(scoresNeededToKeepConfidently(0.95), 59U);
        QCOMPARE(scoresNeededToCap(0.02), 149U);
        Scores scores(3000);
        std::iota(scores.begin(), scores.end(), 0.0);
        for (const double share : {0.001, 0.02, 0.05, 0.3, 0.9, 0.95}) {
            const std::size_t toKeep = scoresNeededToKeepConfidently(1 - share);
            QVERIFY(cutKeepingConfidently(std::span(scores).first(toKeep), 1 - share));
            QVERIFY(!cutKeepingConfidently(std::span(scores).first(toKeep - 1), 1 - share));
            QVERIFY(lastScoreWithin(riskSteps(allRight(scoresNeededToCap(share))), share) == 0.0);
            QVERIFY(!lastScoreWithin(riskSteps(allRight(scoresNeededToCap(share) - 1)), share));
        }
    }

    void aConfidentMistakeDoesNotEndTheSearchForACap() {
        auto images = allRight(5000);
        images.back().isWrong = true;
        QVERIFY(lastScoreWithin(riskSteps(images), 0.02) == 0.0);
    }

    // Scores are uniform, and the chance of a mistake falls in a line from `worst` to `best`, so the true
    // error above any cut is known. A flat error just over the cap is where luck has the most tries.
    void aCapHoldsOnNewImages_data() {
        QTest::addColumn<int>("count");
        QTest::addColumn<double>("worst");
        QTest::addColumn<double>("best");
        QTest::addColumn<double>("leastMeanCoverage");
        QTest::newRow("500, falling") << 500 << 0.2 << 0.0 << 0.05;
        QTest::newRow("5000, falling") << 5000 << 0.2 << 0.0 << 0.35; // 0.5 is the most that holds.
        QTest::newRow("2000, flat") << 2000 << 0.0505 << 0.0505 << 0.0;
    }
    void aCapHoldsOnNewImages() {
        QFETCH(const int, count);
        QFETCH(const double, worst);
        QFETCH(const double, best);
        QFETCH(const double, leastMeanCoverage);
        constexpr int trials = 1000;
        constexpr double cap = 0.05;
        std::mt19937 random(5);
        std::uniform_real_distribution<double> uniform;
        int broken = 0;
        double coverage = 0;
        for (int trial = 0; trial < trials; ++trial) {
            std::vector<GradedScore> images(count);
            for (GradedScore& image : images) {
                image.score = uniform(random);
                image.isWrong = uniform(random) < std::lerp(worst, best, image.score);
            }
            std::ranges::sort(images, {}, &GradedScore::score);
            if (const auto cut = lastScoreWithin(riskSteps(images), cap)) {
                broken += std::lerp(worst, best, (*cut + 1) / 2) > cap ? 1 : 0;
                coverage += (1 - *cut) / trials;
            }
        }
        qInfo("broken in %d of %d; mean coverage %.3f", broken, trials, coverage);
        QVERIFY(broken <= trials / 20);
        QVERIFY(coverage >= leastMeanCoverage);
    }

    void theCheapestCutSplitsAGapAndAdmitsDefeat() {
        const std::vector<Scores> outliers{{0, 1, 2}};
        QVERIFY(cheapestCut(Scores{4, 5, 6}, outliers, {}) == 3.0);
        QVERIFY(!cheapestCut(Scores{-2, -1}, outliers, {.outlierRate = 0.9}));
        QVERIFY(cheapestCut(Scores{-2, -1}, outliers, {.outlierRate = 0.1}) < -2.0);
    }
};

OODSCOPE_TEST(GoalCutsTest)
#include "goal_cuts_test.moc"
