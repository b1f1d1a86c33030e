#include "model/runnable.h"
#include "pipeline/audit.h"
#include "pipeline/audit_export.h"
#include "pipeline/session.h"
#include "pipeline/workspace.h"
#include "tests/engine/formats/file_size_limit.h"
#include "tests/support/scenes.h"
#include "tests/support/test_support.h"

#include <atomic>
#include <thread>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

/// Stands in for the model on a device.
class FakeExecutor : public Executor {
public:
    explicit FakeExecutor(std::function<std::span<const float>()> run) : run_(std::move(run)) {}

    std::size_t batchSize() const override { return 1; }
    std::unique_ptr<Lane> openLane() override { return std::make_unique<FakeLane>(run_); }
    std::unique_ptr<Lane> openSingleLane() override { return openLane(); }

private:
    struct FakeLane : Lane {
        explicit FakeLane(std::function<std::span<const float>()> given) : answer(std::move(given)) {}
        std::span<std::uint8_t> pixels() override { return room; }
        std::span<const float> run() override { return answer(); }

        std::function<std::span<const float>()> answer;
        std::vector<std::uint8_t> room = std::vector<std::uint8_t>(std::size_t{32} * 32 * 3);
    };

    std::function<std::span<const float>()> run_;
};

ModelRequest model(bool useCache) {
    return {.path = fixture("models/padded.th"),
            .preprocessing = PreprocessingChoices::allOf(usualPreprocessing({32, 32})),
            .useCache = useCache};
}

void startOn(Session& session, const fs::path& images, std::function<std::span<const float>()> run) {
    session.pause();
    session.openModel(model(false));
    session.addSet(images, Role::Audit);
    const_cast<Runnable&>(*session.wait()->runnable).executor =
        std::make_unique<FakeExecutor>(std::move(run));
    session.resume();
}

struct Outcome {
    SnapshotPtr snapshot;
    std::shared_ptr<const Audit> audit;

    Outcome(const fs::path& images, bool useCache) {
        Session session;
        session.openModel(model(useCache));
        session.addSet(images, Role::Audit);
        session.chooseHead(true);
        snapshot = session.wait();
        audit = auditOf(*snapshot, AuditDepth::ChecksAndMap);
    }

    bool operator==(const Outcome& other) const {
        return snapshot->refusals.empty() && snapshot->isHeadFitted &&
               audit->groups.size() == other.audit->groups.size() &&
               audit->map->back().x == other.audit->map->back().x &&
               std::ranges::equal(audit->sets.begin()->second.labelQuality,
                                  other.audit->sets.begin()->second.labelQuality,
                                  [](double one, double two) { return std::abs(one - two) < 1e-6; });
    }
};

MarkEdits drops(const std::string& prefix, int count) {
    MarkEdits edits;
    for (int index = 0; index < count; ++index) {
        edits.emplace_back(prefix + std::to_string(index), Mark{Decision::Drop});
    }
    return edits;
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

    ScratchFolder images_;
    QByteArray usualCache_ = qgetenv("OODSCOPE_CACHE");
    std::optional<Outcome> expected_;

    static void useCache(const fs::path& folder) { qputenv("OODSCOPE_CACHE", folder.c_str()); }

private slots:
    void initTestCase() {
        writeColourClasses(images_.path(), 14);
        fs::copy(images_ / "red/0.png", images_ / "red/copy.png");
        expected_.emplace(images_.path(), false);
    }

    void cleanup() { qputenv("OODSCOPE_CACHE", usualCache_); }

    void aDiskThatFillsWhileScoringCostsNothing() {
        const ScratchFolder cache;
        useCache(cache.path());
        std::optional<FileSizeLimit> full(100);
        const Outcome outcome(images_.path(), true);
        full.reset();
        QVERIFY(outcome == *expected_);
        QVERIFY(Outcome(images_.path(), true) == *expected_);
    }

    void aDiskThatFillsWhileSavingLeavesTheLastSave() {
        const ScratchFolder folder;
        Workspace workspace(folder / "w.oodscope", Workspace::Mode::OpenOrCreate);
        workspace.edit(drops("first", 3));
        const Review review = reviewOf(expected_->snapshot, nullptr, nullptr, {});
        std::optional<FileSizeLimit> full(fs::file_size(folder / "w.oodscope"));
        const QString marking = messageOf([&] { workspace.edit(drops("second", 5000)); });
        full.emplace(100);
        const QString copying = messageOf([&] { exportCleanCopy(review, folder / "copy"); });
        full.reset();
        VERIFY_CONTAINS(marking, "cannot be written");
        VERIFY_CONTAINS(copying, "was not made");
        QCOMPARE(workspace.marks()->size(), 3);
        workspace.edit(drops("third", 2));
        QCOMPARE(Workspace(folder / "w.oodscope", Workspace::Mode::Open).marks()->size(), 5);
        QCOMPARE(std::distance(fs::directory_iterator(folder.path()), {}), 1);
    }

    void aDamagedOrCutOffCacheIsRebuilt() {
        const ScratchFolder cache;
        useCache(cache.path());
        QVERIFY(Outcome(images_.path(), true) == *expected_);
        for (const bool cutsOff : {false, true}) {
            for (const auto& entry : fs::recursive_directory_iterator(cache.path())) {
                if (entry.is_regular_file()) {
                    std::string bytes = readFile(entry.path());
                    bytes[bytes.size() - 9] ^= 0x40;
                    fs::remove(entry.path());
                    writeFile(entry.path(), cutsOff ? bytes.substr(0, bytes.size() / 2) : bytes);
                }
            }
            const Outcome outcome(images_.path(), true);
            QCOMPARE(outcome.snapshot->progress.fromCache, 0);
            QVERIFY(outcome == *expected_);
            QCOMPARE(Outcome(images_.path(), true).snapshot->progress.fromCache, 43);
        }
    }

    void aCacheThatCannotBeWrittenIsDoneWithout() {
        // No one can make a folder under a file, not even root.
        useCache(images_ / "red/0.png/cache");
        QVERIFY(Outcome(images_.path(), true) == *expected_);
    }

    void twoWritersOnOneWorkspaceLoseNoMark() {
        const ScratchFolder folder;
        const auto write = [&](const std::string& name) {
            Workspace workspace(folder / "w.oodscope", Workspace::Mode::OpenOrCreate);
            for (const auto& edit : drops(name, 25)) {
                workspace.edit({edit});
                workspace.save(*expected_->snapshot->setup);
            }
        };
        std::jthread other(write, "a");
        write("b");
        other.join();
        QCOMPARE(Workspace(folder / "w.oodscope", Workspace::Mode::Open).marks()->size(), 50);
    }

    void aGpuOutOfMemoryGivesWayToTheCpuAndSaysSo() {
        Session session;
        startOn(session, images_.path(), []() -> std::span<const float> { throw DeviceOutOfMemory(); });
        const SnapshotPtr snapshot = session.wait();
        QVERIFY(snapshot->refusals.empty());
        QCOMPARE(snapshot->sets[0].counts.scored, 43);
        VERIFY_CONTAINS(QString::fromStdString(snapshot->model->notes.back()), "GPU ran out of memory");
    }

    void aNewModelOrAClosingStopsTheRunAtItsNextBatch() {
        Session fresh;
        fresh.openModel(model(false));
        fresh.addSet(images_.path(), Role::Audit);
        const std::vector<float> stale(fresh.wait()->model->layout.rowWidth(), 1);
        for (const bool closes : {false, true}) {
            std::atomic<int> batches = 0;
            std::optional<Session> session(std::in_place);
            startOn(*session, images_.path(), [&] {
                ++batches;
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
                return std::span(stale);
            });
            QTRY_VERIFY(batches > 2);
            const int before = batches;
            if (closes) {
                session.reset();
            } else {
                session->openModel(model(false));
                QCOMPARE(*session->wait()->sets[0].sortedScores, *fresh.snapshot()->sets[0].sortedScores);
            }
            QVERIFY(batches <= before + 4);
        }
    }

    void aStoppedAuditEndsAtOnce() {
        std::stop_source stop;
        int reports = 0;
        const JobControl control{stop.get_token(), [&](double) {
                                     ++reports;
                                     stop.request_stop();
                                 }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, auditOf(*expected_->snapshot, AuditDepth::ChecksAndMap, control));
        QCOMPARE(reports, 1);
    }
};

OODSCOPE_TEST(FaultsTest)

#include "faults_test.moc"
