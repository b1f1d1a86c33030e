#include "metrics/detection.h"
#include "metrics/detection_intervals.h"
#include "tests/support/test_support.h"

#include <algorithm>
#include <numeric>
#include <random>

using namespace oodscope;

namespace {

using Scores = std::vector<double>;

constexpr std::array rates{std::pair{&DetectionEstimates::auroc, &Detection::auroc},
                           std::pair{&DetectionEstimates::tnrAtTpr95, &Detection::tnrAtTpr95},
                           std::pair{&DetectionEstimates::fpr95OodPositive, &Detection::fpr95OodPositive},
                           std::pair{&DetectionEstimates::auprIn, &Detection::auprIn},
                           std::pair{&DetectionEstimates::auprOut, &Detection::auprOut}};

/// Rounded to a multiple of `grain` unless that is 0.
Scores drawNormal(std::mt19937& random, std::size_t count, double mean, double grain = 0) {
    std::normal_distribution normal(mean);
    Scores scores(count);
    std::ranges::generate(scores,
                          [&] { return grain > 0 ? std::round(normal(random) / grain) : normal(random); });
    std::ranges::sort(scores);
    return scores;
}

Scores resampled(std::mt19937& random, const Scores& scores) {
    std::vector<std::size_t> times(scores.size());
    for (std::size_t draw = 0; draw < scores.size(); ++draw) {
        ++times[random() % scores.size()];
    }
    Scores drawn;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        drawn.insert(drawn.end(), times[index], scores[index]);
    }
    return drawn;
}

double widthOf(const Estimate& estimate) {
    return estimate.high - estimate.low;
}

} // namespace

class DetectionIntervalsTest : public QObject {
    Q_OBJECT

private slots:
    void coverThePopulationsFigures_data() {
        QTest::addColumn<int>("n");
        QTest::addColumn<int>("m");
        QTest::addColumn<double>("gap");
        QTest::addColumn<double>("grain");
        QTest::newRow("near outliers") << 1000 << 200 << 1.5 << 0.0;
        QTest::newRow("few images") << 40 << 20 << 1.5 << 0.0;
        QTest::newRow("often separated") << 100 << 100 << 5.0 << 0.0;
        QTest::newRow("at chance") << 100 << 300 << 0.0 << 0.0;
        QTest::newRow("many ties") << 400 << 200 << 1.5 << 0.5;
    }
    void coverThePopulationsFigures() {
        QFETCH(int, n);
        QFETCH(int, m);
        QFETCH(double, gap);
        QFETCH(double, grain);
        std::mt19937 random(1);
        const std::size_t times = 600'000 / (n + m);
        const Scores allId = drawNormal(random, n * times, gap, grain);
        const Detection truth = *measureDetection(allId, drawNormal(random, m * times, 0, grain));
        constexpr int trials = 200;
        std::array<int, rates.size()> covered{};
        for (int trial = 0; trial < trials; ++trial) {
            const Scores id = drawNormal(random, n, gap, grain);
            const DetectionEstimates found = *estimateDetection(id, drawNormal(random, m, 0, grain));
            for (std::size_t rate = 0; rate < rates.size(); ++rate) {
                const Estimate estimate = found.*rates[rate].first;
                const double real = truth.*rates[rate].second;
                covered[rate] += estimate.low <= real && real <= estimate.high ? 1 : 0;
            }
        }
        qInfo("covered of %d: %d %d %d %d %d", trials, covered[0], covered[1], covered[2], covered[3],
              covered[4]);
        QVERIFY(std::ranges::min(covered) >= 182); // A true 95 % falls below that one time in 170.
    }

    void areAsWideAsThePlainBootstraps() {
        std::mt19937 random(2);
        const Scores id = drawNormal(random, 4000, 1.5);
        const Scores outliers = drawNormal(random, 1500, 0);
        std::vector<Detection> plain(1000);
        std::ranges::generate(plain, [&] {
            const Scores drawn = resampled(random, id);
            return *measureDetection(drawn, resampled(random, outliers));
        });
        const DetectionEstimates found = *estimateDetection(id, outliers);
        for (const auto& [estimate, figure] : rates) {
            std::ranges::sort(plain, {}, figure);
            const double width = plain[974].*figure - plain[25].*figure;
            // From 10 % narrower to 20 % wider at each end: the prior's half images only ever widen.
            VERIFY_NEAR((plain[25].*figure - (found.*estimate).low) / width, 0.05, 0.15);
            VERIFY_NEAR(((found.*estimate).high - plain[974].*figure) / width, 0.05, 0.15);
        }
    }

    void trapAnIntervalThatIgnoresTheCutsOwnNoiseIsTooNarrow() {
        std::mt19937 random(3);
        int covered = 0;
        int coveredAtAFixedCut = 0;
        const double truth = 0.5 * std::erfc((1.644854 - 1.5) / std::sqrt(2.0));
        for (int trial = 0; trial < 100; ++trial) {
            const Scores id = drawNormal(random, 1000, 1.5);
            const Estimate tnr = estimateDetection(id, drawNormal(random, 2000, 0))->tnrAtTpr95;
            const Estimate fixed = shareOf(std::lround(tnr.value * 2000), 2000);
            covered += tnr.low <= truth && truth <= tnr.high ? 1 : 0;
            coveredAtAFixedCut += fixed.low <= truth && truth <= fixed.high ? 1 : 0;
        }
        QVERIFY(covered >= 90);
        QVERIFY(coveredAtAFixedCut < 70);
    }

    void leaveRoomUnderAPerfectSeparation() {
        std::mt19937 random(4);
        const auto separated = [&](std::size_t count) {
            const Scores id = drawNormal(random, count, 100);
            return *estimateDetection(id, drawNormal(random, count, 0));
        };
        const DetectionEstimates few = separated(100);
        const DetectionEstimates many = separated(10'000);
        for (const auto& rate : rates) {
            QVERIFY(widthOf(few.*rate.first) > 0.01);
            QVERIFY(widthOf(many.*rate.first) > 0 && widthOf(many.*rate.first) < 0.005);
        }
    }

    void areOrderedAndRepeatableWithTiesAndSingleImages() {
        QVERIFY(!estimateDetection({}, Scores{1}));
        QVERIFY(!estimateDetection(Scores{1}, {}));
        std::mt19937 random(5);
        for (int trial = 0; trial < 60; ++trial) {
            const double grain = trial % 3 == 0 ? 1000 : trial % 3 - 1;
            const Scores id = drawNormal(random, 1 + trial % 7 * 5, trial % 5 - 2, grain);
            const Scores outliers = drawNormal(random, 1 + trial % 4, 0, grain);
            const DetectionEstimates found = *estimateDetection(id, outliers);
            const DetectionEstimates again = *estimateDetection(id, outliers);
            for (const auto& [rate, figure] : rates) {
                const auto [value, low, high] = found.*rate;
                QCOMPARE(value, *measureDetection(id, outliers).*figure);
                QVERIFY(0 <= low && low <= value && value <= high && high <= 1 && low < high);
                QVERIFY(low == (again.*rate).low && high == (again.*rate).high);
            }
        }
    }
};

OODSCOPE_TEST(DetectionIntervalsTest)
#include "detection_intervals_test.moc"
