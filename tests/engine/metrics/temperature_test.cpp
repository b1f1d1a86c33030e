#include "core/error.h"
#include "core/temperature.h"
#include "metrics/reliability_tally.h"
#include "metrics/temperature_fit.h"
#include "tests/engine/metrics/fixture_cases.h"

#include <deque>
#include <random>

using namespace oodscope;

namespace {

struct Sample {
    std::deque<std::vector<float>> logits;
    std::vector<LabelledLogits> rows;

    void add(std::vector<float> values, int label, int fold = 0) {
        rows.push_back({logits.emplace_back(std::move(values)), label, static_cast<std::uint8_t>(fold)});
    }
    void addAll(const QJsonObject& fixture) {
        for (int row = 0; row < fixture["labels"].toArray().size(); ++row) {
            const std::vector<double> values = test::numbersIn(fixture["logits"][row]);
            add({values.begin(), values.end()}, fixture["labels"][row].toInt(),
                fixture["folds"][row].toInt());
        }
    }
    double nll(double temperature) const {
        double total = 0;
        for (const LabelledLogits& row : rows) {
            const long double top = std::ranges::max(row.logits);
            long double sum = 0;
            for (const float logit : row.logits) {
                sum += std::exp((logit - top) / temperature);
            }
            total += static_cast<double>(std::log(sum) + (top - row.logits[row.label]) / temperature);
        }
        return total;
    }
};

} // namespace

class TemperatureTest : public QObject {
    Q_OBJECT

private slots:
    void fitsWhatSciPyFits_data() { test::addCases("metrics/temperature.json"); }
    void fitsWhatSciPyFits() {
        QFETCH(QJsonObject, expected);
        Sample sample;
        sample.addAll(expected);
        const FoldTemperatures fitted = fitTemperatures(sample.rows);
        VERIFY_NEAR(fitted.onAll / expected["on_all"].toDouble(), 1, 1e-5);
        for (int fold = 0; fold < 10; ++fold) {
            VERIFY_NEAR(fitted.without[fold].value() / expected["without"][fold].toDouble(), 1, 1e-5);
        }
    }

    void measuresWhatScikitLearnMeasures_data() { test::addCases("metrics/temperature.json"); }
    void measuresWhatScikitLearnMeasures() {
        QFETCH(QJsonObject, expected);
        Sample sample;
        sample.addAll(expected);
        ReliabilityTally tally(sample.logits.front().size(), expected["bins"].toInt());
        for (const LabelledLogits& row : sample.rows) {
            tally.add(row.logits, expected["without"][row.fold].toDouble(), row.label);
        }
        const Reliability result = tally.result(Binning::EqualCount).value();
        VERIFY_NEAR(result.figures.ece, expected["ece"].toDouble(), 1e-12);
        VERIFY_NEAR(result.figures.eceNoiseFloor, expected["noise_floor"].toDouble(), 1e-9);
        VERIFY_NEAR(result.figures.adaptiveEce, expected["adaptive_ece"].toDouble(), 1e-12);
        VERIFY_NEAR(result.adaptiveNoiseFloor, expected["adaptive_floor"].toDouble(), 1e-9);
        VERIFY_NEAR(result.figures.classwiseEce, expected["classwise_ece"].toDouble(), 1e-12);
        VERIFY_NEAR(result.classwiseNoiseFloor / expected["classwise_floor"].toDouble(), 1, 0.005);
        VERIFY_NEAR(result.figures.nll, expected["nll"].toDouble(), 1e-12);
        VERIFY_NEAR(result.figures.brier, expected["brier"].toDouble(), 1e-12);
        VERIFY_NEAR(result.figures.mce, expected["equal_count_mce"].toDouble(), 1e-12);
        QCOMPARE(std::ssize(result.figures.bins), expected["equal_count_sizes"].toArray().size());
        for (int bin = 0; bin < std::ssize(result.figures.bins); ++bin) {
            QCOMPARE(std::ssize(result.accuracies), std::ssize(result.figures.bins));
            QCOMPARE(static_cast<int>(result.figures.bins[bin].count),
                     expected["equal_count_sizes"][bin].toInt());
            VERIFY_NEAR(result.accuracies[bin]->low, expected["equal_count_lows"][bin].toDouble(), 1e-9);
            VERIFY_NEAR(result.accuracies[bin]->high, expected["equal_count_highs"][bin].toDouble(), 1e-9);
        }
    }

    void noOtherTemperatureHasALowerLoss() {
        std::mt19937 random(7);
        std::normal_distribution<float> normal;
        for (int trial = 0; trial < 300; ++trial) {
            const float scale = std::pow(10.0F, static_cast<float>(trial % 7 - 3));
            const int classes = 2 + trial % 4;
            Sample sample;
            for (int image = 0; image <= trial % 23; ++image) {
                std::vector<float> logits(classes);
                std::ranges::generate(logits, [&] { return scale * normal(random); });
                const auto top = std::ranges::max_element(logits) - logits.begin();
                sample.add(logits, static_cast<int>(random() % 4 == 0 ? random() % classes : top));
            }
            const double fitted = fitTemperatures(sample.rows).onAll;
            QVERIFY(fitted >= Temperature::least && fitted <= Temperature::most);
            for (const double factor : {0.1, 0.9, 0.999, 1.001, 1.1, 10.0}) {
                const double other = std::clamp(fitted * factor, Temperature::least, Temperature::most);
                QVERIFY2(sample.nll(fitted) <= sample.nll(other) + 1e-12, qPrintable(QString::number(trial)));
            }
        }
    }

    void leavesEqualLogitsAlone() {
        Sample sample;
        sample.add({3, 3, 3}, 1);
        QCOMPARE(fitTemperatures(sample.rows).onAll, 1.0);
    }

    void refusesALogitThatIsNotFinite() {
        Sample sample;
        sample.add({0, 1}, 0);
        sample.add({0, std::nanf("")}, 0);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, fitTemperatures(sample.rows));
    }

    void stopsWhenAsked() {
        Sample sample;
        sample.add({0, 1}, 0);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, fitTemperatures(sample.rows, stop.get_token()));
    }
};

OODSCOPE_TEST(TemperatureTest)
#include "temperature_test.moc"
