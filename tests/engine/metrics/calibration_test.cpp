#include "metrics/calibration.h"
#include "tests/engine/metrics/fixture_cases.h"

#include <algorithm>
#include <array>
#include <random>

using namespace oodscope;

namespace {

/// A two-class answer; `confidence` is at least a half.
void addAnswer(CalibrationTally& tally, double confidence, bool right) {
    tally.add(std::array{std::log(confidence), std::log1p(-confidence)}, right ? 0 : 1);
}

/// The mean ECE when every answer is right with the probability that it claims.
double simulatedEce(const std::vector<double>& confidences, int bins, int trials, std::mt19937& random) {
    double sum = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::vector<double> gaps(bins);
        for (const double confidence : confidences) {
            gaps[binOf(confidence, bins)] += confidence - (random() < confidence * 0x1p32 ? 1 : 0);
        }
        for (const double gap : gaps) {
            sum += std::abs(gap);
        }
    }
    return sum / trials / confidences.size();
}

} // namespace

class CalibrationTest : public QObject {
    Q_OBJECT

private slots:
    void putsAnEdgeInTheBinBelowIt() {
        for (int bins = 1; bins <= 100; ++bins) {
            QCOMPARE(binOf(0, bins), 0);
            for (int bin = 0; bin < bins; ++bin) {
                QCOMPARE(binOf(static_cast<double>(bin + 1) / bins, bins), bin);
                QCOMPARE(binOf(std::nextafter(static_cast<double>(bin) / bins, 1.0), bins), bin);
            }
        }
    }

    void isUndefinedWithNoImages() { QVERIFY(!CalibrationTally(10, 15).result()); }

    void matchesScikitLearn_data() { test::addCases("metrics/calibration.json"); }
    void matchesScikitLearn() {
        QFETCH(QJsonObject, expected);
        const QJsonArray rows = expected["log_probabilities"].toArray();
        const QJsonArray labels = expected["labels"].toArray();
        CalibrationTally tally(rows[0].toArray().size(), expected["bins"].toInt());
        for (qsizetype row = 0; row < rows.size(); ++row) {
            tally.add(test::numbersIn(rows[row]), labels[row].toInt());
            QCOMPARE(tally.result()->count, static_cast<std::size_t>(row + 1));
        }
        const Calibration result = *tally.result();
        VERIFY_NEAR(result.accuracy, expected["accuracy"].toDouble(), 1e-12);
        VERIFY_NEAR(result.meanConfidence, expected["mean_confidence"].toDouble(), 1e-12);
        VERIFY_NEAR(result.ece, expected["ece"].toDouble(), 1e-12);
        VERIFY_NEAR(result.mce, expected["mce"].toDouble(), 1e-12);
        VERIFY_NEAR(result.adaptiveEce, expected["adaptive_ece"].toDouble(), 1e-12);
        VERIFY_NEAR(result.classwiseEce, expected["classwise_ece"].toDouble(), 1e-12);
        VERIFY_NEAR(result.nll, expected["nll"].toDouble(), 1e-12);
        VERIFY_NEAR(result.brier, expected["brier"].toDouble(), 1e-12);
    }

    void describesEveryBin() {
        CalibrationTally tally(2, 4);
        addAnswer(tally, 0.6, true);
        addAnswer(tally, 0.7, false);
        addAnswer(tally, 1.0, true);
        const auto bins = tally.result()->bins;
        QCOMPARE(bins.size(), 4U);
        QCOMPARE(bins[0].count, 0U);
        QCOMPARE(bins[0].confidence + bins[0].accuracy, 0.0);
        QCOMPARE(bins[2].low, 0.5);
        QCOMPARE(bins[2].high, 0.75);
        QCOMPARE(bins[2].count, 2U);
        QCOMPARE(bins[2].confidence, 0.65);
        QCOMPARE(bins[2].accuracy, 0.5);
        QCOMPARE(bins[3].count, 1U);
    }

    void predictsTheFirstOfEqualClasses() {
        CalibrationTally tally(2, 15);
        tally.add(std::array{std::log(0.5), std::log(0.5)}, 0);
        QCOMPARE(tally.result()->accuracy, 1.0);
    }

    void neverSplitsTiesBetweenAdaptiveBins() {
        CalibrationTally tally(2, 10);
        for (int image = 0; image < 100; ++image) {
            addAnswer(tally, 0.8, image < 80);
        }
        VERIFY_NEAR(tally.result()->adaptiveEce, 0, 1e-12);
    }

    void keepsTheLossOfAnAnswerWhoseProbabilityUnderflows() {
        CalibrationTally tally(2, 15);
        tally.add(std::array{0.0, -2000.0}, 1);
        QCOMPARE(tally.result()->nll, 2000.0);
        QCOMPARE(tally.result()->brier, 2.0);
        QCOMPARE(tally.result()->eceNoiseFloor, 0.0);
    }

    void refusesWhatDoesNotFit() {
        CalibrationTally tally(2, 15);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tally.add(std::array{-1.0, -1.0}, 2));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tally.add(std::array{-1.0, -1.0}, -1));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tally.add(std::array{0.0}, 0));
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, tally.add(std::array{std::nan(""), std::nan("")}, 0));
        QVERIFY(!tally.result());
    }

    // De Moivre: a binomial's mean absolute deviation is 2k(1 − p)·P(k), with k = ⌊np⌋ + 1.
    void givesTheNoiseFloorOfABinomial() {
        constexpr double p = 0.7;
        for (const int n : {1, 12, 333, 470, 480, 483, 5001}) {
            CalibrationTally tally(2, 15);
            for (int image = 0; image < n; ++image) {
                addAnswer(tally, p, true);
            }
            const double k = std::floor(n * p) + 1;
            const double chance = std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                                           k * std::log(p) + (n - k) * std::log1p(-p));
            const double deviation = 2 * k * (1 - p) * chance;
            VERIFY_NEAR(tally.result()->eceNoiseFloor * n / deviation, 1, n < 476 ? 1e-9 : 1e-3);
        }
    }

    void givesTheNoiseFloorThatSimulationDoes_data() {
        QTest::addColumn<int>("count");
        QTest::addColumn<double>("lowest");
        QTest::newRow("few images") << 100 << 0.5;
        QTest::newRow("many images") << 3000 << 0.5;
        QTest::newRow("nearly certain") << 1000 << 0.999;
    }
    void givesTheNoiseFloorThatSimulationDoes() {
        QFETCH(int, count);
        QFETCH(double, lowest);
        std::mt19937 random(4);
        std::vector<double> confidences(count);
        CalibrationTally tally(2, 15);
        for (double& confidence : confidences) {
            confidence = std::uniform_real_distribution(lowest, 1.0)(random);
            addAnswer(tally, confidence, true);
        }
        VERIFY_NEAR(tally.result()->eceNoiseFloor / simulatedEce(confidences, 15, 5'000'000 / count, random),
                    1, 0.03);
    }
};

OODSCOPE_TEST(CalibrationTest)
#include "calibration_test.moc"
