#include "images/encode.h"
#include "pipeline/session.h"
#include "pipeline/shift/shift_run.h"
#include "pipeline/threshold.h"
#include "resources/demo.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using namespace oodscope::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

ShiftStudy finished(ShiftRun& run, const SnapshotPtr& snapshot, std::chrono::milliseconds slice) {
    ShiftStudy study = run.advance(snapshot, slice);
    while (!study.isFinished()) {
        study = run.advance(snapshot, slice);
    }
    return study;
}

/// Every `stride`-th image, under its own path.
void copySome(const ImageList& images, std::size_t stride, const fs::path& folder) {
    for (std::size_t index = 0; index < images.size(); index += stride) {
        writeFile(folder / images.paths[index], readFile(images.root / images.paths[index]));
    }
}

} // namespace

class ShiftTest : public QObject {
    Q_OBJECT

    ShiftRequest request() const {
        return {snapshot_->sets[0].id, {CorruptionKind::Frost, CorruptionKind::Contrast}, SIZE_MAX, 5};
    }

    ScratchFolder folder_;
    Session demo_;
    Session session_;
    SnapshotPtr snapshot_;

private slots:
    void initTestCase() {
        demo_.pause();
        demo_.openDemo(demoArchive(), DemoModel::Plain);
        const SnapshotPtr demo = demo_.wait();
        copySome(*std::ranges::find(demo->sets, Role::Id, &SetView::role)->images, 20, folder_ / "id");
        copySome(*demo->sets.back().images, 10, folder_ / "ood");
        session_.openModel({.path = demo->model->path, .useCache = false});
        session_.addSet(folder_ / "id", Role::Id);
        session_.addSet(folder_ / "ood", Role::Ood);
        session_.chooseScore("energy");
        snapshot_ = session_.wait();
    }

    // The same corrupted images go through a session as files.
    void aCellIsWhatScoringItsImagesGives() {
        const SetView& clean = snapshot_->sets[0];
        for (std::uint32_t index = 0; index < clean.images->size(); ++index) {
            const fs::path file = folder_ / "frost" / clean.images->paths[index];
            fs::create_directories(file.parent_path());
            writePng(file, shiftExamples(*snapshot_, {clean.id, index}, CorruptionKind::Frost, 5)[3]);
        }
        Session other;
        other.openModel({.path = snapshot_->model->path, .useCache = false});
        other.addSet(folder_ / "frost", Role::Id);
        other.addSet(folder_ / "ood", Role::Ood);
        other.chooseScore("energy");
        const SnapshotPtr expected = other.wait();
        const SetView& frosted = expected->sets[0];

        const double threshold = *chooseCut(*snapshot_, KeepShare{0.9}).value();
        ShiftRun run(snapshot_, request());
        const ShiftFindings findings = findingsOf(finished(run, snapshot_, 0ms), threshold);
        const ShiftFigures& cell = findings.kinds.at(CorruptionKind::Frost)[3];
        QCOMPARE(findings.images, 50);
        QCOMPARE(*cell.accuracy, frosted.calibration->accuracy);
        VERIFY_NEAR(*cell.ece, frosted.calibration->ece, 1e-6);
        VERIFY_NEAR(*cell.rejected, 1 - *verdictsAt(*expected, threshold).idKept, 1e-12);
        VERIFY_NEAR(cell.aurocs.at(snapshot_->sets[1].id), expected->sets[1].detection->auroc, 1e-12);
        double accepted = 0;
        double right = 0;
        for (std::size_t index = 0; index < 50; ++index) {
            const bool isAccepted = frosted.columns->scores[expected->activeScore][index] >= threshold;
            accepted += isAccepted ? 1 : 0;
            right += isAccepted && frosted.columns->predicted[index] == frosted.labelOf(index) ? 1 : 0;
        }
        QCOMPARE(*cell.acceptedAccuracy, right / accepted);
        VERIFY_NEAR(*findings.mean[0].accuracy, clean.calibration->accuracy, 1e-12);
        VERIFY_NEAR(*findings.mean[3].ece,
                    (*cell.ece + *findings.kinds.at(CorruptionKind::Contrast)[3].ece) / 2, 1e-12);
        QVERIFY(findings.notes.empty());
    }

    void anotherScoreNeedsNoFileAndAChangedFileIsLeftOut() {
        ShiftRun run(snapshot_, request());
        const ShiftFindings before = findingsOf(finished(run, snapshot_, 10s), 0);
        session_.chooseScore("knn");
        const SnapshotPtr knn = session_.wait();
        const ImageList& images = *knn->sets[0].images;
        writeFile(images.root / images.paths[0], readFile(images.root / images.paths[1]));
        fs::remove(images.root / images.paths[2]);

        QVERIFY(run.suits(*knn, request()));
        const ShiftFindings after = findingsOf(finished(run, knn, 10s), std::nullopt);
        QCOMPARE(after.images, 50);
        QCOMPARE(after.mean[5].accuracy, before.mean[5].accuracy);
        QVERIFY(!after.mean[5].rejected);
        VERIFY_NEAR(after.mean[0].aurocs.begin()->second, knn->sets[1].detection->auroc, 1e-12);
        VERIFY_CONTAINS(after.notes.at(0).c_str(), "fitted on the clean images");

        ShiftRun again(knn, request());
        QCOMPARE(finished(again, knn, 10s).failed, 2);
    }

    void onCifarTheMeanAccuracyFallsWithEachSeverity() {
        REQUIRE_REAL_DATA();
        Session session;
        session.pause();
        session.addSet(realData("cifar/cifar10-test"), Role::Id);
        copySome(*session.wait()->sets[0].images, 160, folder_ / "cifar");
        session.clear();
        session.openModel({.path = realData("cifar/resnet20.th"),
                           .preprocessing = PreprocessingChoices::allOf({.size = {32, 32}, .crop = 1}),
                           .useCache = false});
        session.addSet(folder_ / "cifar", Role::Id);
        const SnapshotPtr snapshot = session.wait();
        ShiftRun run(snapshot, {snapshot->sets[0].id});
        const ShiftFindings findings = findingsOf(finished(run, snapshot, 60s), std::nullopt);
        for (std::size_t severity = 1; severity < findings.mean.size(); ++severity) {
            QVERIFY(findings.mean[severity].accuracy.value() < findings.mean[severity - 1].accuracy.value());
        }
    }
};

OODSCOPE_TEST(ShiftTest)
#include "shift_test.moc"
