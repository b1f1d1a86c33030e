#include "metrics/cut.h"
#include "metrics/detection.h"
#include "model/threads.h"
#include "pipeline/analysis/analysis.h"
#include "pipeline/analysis/scored_rows.h"
#include "pipeline/session.h"
#include "score/registry.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;
using namespace oodscope::test;

// What fitting on few or lopsided images does, on a published ResNet-20's outputs for CIFAR-10.
class RealOutputsTest : public QObject {
    Q_OBJECT

    ThreadLimit oneThread_{1};
    SnapshotPtr snapshot_;
    std::vector<OutputRows> sets_; ///< fit, id, then the outliers.
    std::mt19937 random_{1};

    OutputRows draw(OutputRows& from, std::size_t count) {
        std::ranges::shuffle(from.rows, random_);
        return {from.layout, {from.rows.begin(), from.rows.begin() + static_cast<std::ptrdiff_t>(count)}};
    }

    static std::shared_ptr<const FittedScore> fit(std::string_view id, OutputRows reference) {
        return fitScores({.methods = {scoreRegistry()[indexOfScore(id)]}, .reference = std::move(reference)})
            .front()
            .score;
    }

    static std::vector<double> sorted(std::vector<double> values) {
        std::ranges::sort(values);
        return values;
    }

    static std::vector<double> genOf(const OutputRows& images) {
        std::vector<double> values(images.rows.size());
        ScoreInput input;
        for (std::size_t index = 0; index < values.size(); ++index) {
            input.assign(images.at(index));
            values[index] = scoreRegistry()[indexOfScore("gen")]->score(input, {});
        }
        return values;
    }

    double meanAuroc(const std::function<std::vector<double>(const OutputRows&)>& valuesOf) const {
        const std::vector<double> id = sorted(valuesOf(sets_[1]));
        double sum = 0;
        for (const OutputRows& outliers : std::span(sets_).subspan(2)) {
            sum += measureDetection(id, sorted(valuesOf(outliers)))->auroc;
        }
        return sum / static_cast<double>(sets_.size() - 2);
    }

    void verifyAutoHoldsUpToGen(OutputRows reference) const {
        const auto fitted = fit("auto", std::move(reference));
        QVERIFY(fitted);
        const double gain =
            meanAuroc([&](const OutputRows& images) { return fitted->valuesFor(images); }) - meanAuroc(genOf);
        QVERIFY2(gain > -0.005, qPrintable(QString::number(gain)));
    }

private slots:
    void initTestCase() {
        REQUIRE_REAL_DATA();
        Session session;
        session.openModel({.path = realData("cifar/resnet20.th")});
        for (const char* name : {"cifar10-fit", "cifar10-test", "cifar100", "tinyimagenet", "mnist"}) {
            session.addSet(realData("cifar") / name, Role::Audit);
        }
        snapshot_ = session.wait();
        for (const SetView& set : snapshot_->sets) {
            appendScoredRows(*snapshot_, set, sets_.emplace_back(snapshot_->model->layout));
        }
    }

    void trapStandardisersComeFromHeldOutScores() {
        for (const std::size_t count : {20, 20, 20, 100, 100, 100, 500}) {
            verifyAutoHoldsUpToGen(draw(sets_[0], count));
        }
    }

    void trapClassesMissingFromFit() {
        for (const std::int32_t firstKept : {0, 2, 5}) {
            OutputRows half = sets_[0];
            std::erase_if(half.rows, [&](const OutputRow& row) {
                return row.label < firstKept || row.label >= firstKept + 5;
            });
            verifyAutoHoldsUpToGen(std::move(half));
        }
    }

    void trapACutHoldsForNewImagesWhenStatisticsAreRefitted_data() {
        QTest::addColumn<int>("idImages");
        QTest::addColumn<bool>("hasFit");
        QTest::addRow("100, with fit") << 100 << true;
        QTest::addRow("100, cross-fitted") << 100 << false;
        QTest::addRow("2000, with fit") << 2000 << true;
        QTest::addRow("2000, cross-fitted") << 2000 << false;
    }
    void trapACutHoldsForNewImagesWhenStatisticsAreRefitted() {
        QFETCH(int, idImages);
        QFETCH(bool, hasFit);
        constexpr int splits = 200;
        const auto onFit = hasFit ? fit("auto", sets_[0]) : nullptr;
        double keptSum = 0;
        int failures = 0;
        for (int split = 0; split < splits; ++split) {
            const OutputRows id = draw(sets_[1], idImages);
            const auto fitted = hasFit ? onFit : fit("auto", id);
            const std::vector<double> own = sorted(fitted->valuesFor(id));
            const std::vector<double> unseen = sorted(
                fitted->valuesFor({id.layout, {sets_[1].rows.begin() + idImages, sets_[1].rows.end()}}));
            const auto keptBy = [&](double cut) {
                return 1 - static_cast<double>(countBelow(unseen, cut)) / static_cast<double>(unseen.size());
            };
            keptSum += keptBy(*cutKeeping(own, 0.95));
            failures += keptBy(*cutKeepingConfidently(own, 0.95)) < 0.95 ? 1 : 0;
        }
        qInfo("kept %.2f %% on average; the confident cut failed %d times", 100 * keptSum / splits, failures);
        VERIFY_NEAR(keptSum / splits, 0.9525, 0.0075);
        QVERIFY(failures <= 18);
    }
};
OODSCOPE_TEST(RealOutputsTest)

#include "real_outputs_test.moc"
