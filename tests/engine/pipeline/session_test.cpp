#include "pipeline/session.h"
#include "resources/demo.h"
#include "tests/support/image_folder.h"
#include "tests/support/test_support.h"

#include <atomic>

using namespace oodscope;
namespace fs = std::filesystem;

namespace {

ModelRequest model(const char* name = "padded.th") {
    return {.path = test::fixture("models") / name};
}

SnapshotPtr scored(const ModelRequest& request, const fs::path& folder) {
    Session session;
    session.openModel(request);
    session.addSet(folder, Role::Id);
    return session.wait();
}

const std::vector<double>& scoresOf(const SnapshotPtr& snapshot) {
    return snapshot->sets.at(0).columns->scores.at(0);
}

QString lastRefusal(const SnapshotPtr& snapshot) {
    return snapshot->refusals.empty() ? "" : QString::fromStdString(snapshot->refusals.back().message);
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void badFilesAreListedAndTheRunGoesOn() {
        const test::ScratchFolder folder;
        for (unsigned index = 0; index < 20; ++index) {
            test::writeNoise(folder / (std::to_string(index) + ".png"), index, 100);
        }
        test::writeFile(folder / "empty.jpg", "");
        test::writeFile(folder / "README.md", "words");
        test::writeNoise(folder / "black.png", 0, 0, 0);
        const SnapshotPtr snapshot = scored(model("nan_when_dark.pt"), folder.path());
        const SetView& set = snapshot->sets.at(0);
        QCOMPARE((std::array{set.counts.found, set.counts.scored, set.counts.failed, set.counts.skipped}),
                 (std::array<std::size_t, 4>{23, 20, 2, 1}));
        QCOMPARE(set.failures->at(0).path, "black.png");
        VERIFY_CONTAINS(QString::fromStdString(set.failures->at(0).reason), "NaN");
        VERIFY_CONTAINS(QString::fromStdString(set.failures->at(1).reason), "empty");
        QCOMPARE(snapshot->idScores->size(), 20);
    }

    void theCacheServesOnlyWhatHasNotChanged() {
        const test::ScratchFolder folder;
        test::writeImages(folder.path(), 30);
        const SnapshotPtr first = scored(model(), folder.path());
        QCOMPARE(first->progress.fromCache, 0);
        const SnapshotPtr second = scored(model(), folder.path());
        QCOMPARE(second->progress.fromCache, 30);
        QCOMPARE(scoresOf(second), scoresOf(first));

        const auto modified = fs::last_write_time(folder / "0.png");
        test::writeNoise(folder / "0.png", 99);
        fs::last_write_time(folder / "0.png", modified);
        const SnapshotPtr third = scored(model(), folder.path());
        QCOMPARE(third->progress.fromCache, 29);
        QVERIFY(scoresOf(third)[0] != scoresOf(first)[0]);

        ModelRequest other = model();
        other.preprocessing.bgr = true;
        QCOMPARE(scored(other, folder.path())->progress.fromCache, 0);
        QCOMPARE(scored(model("deconf_c.safetensors"), folder.path())->progress.fromCache, 0);
        QCOMPARE(scored({.path = model().path, .useCache = false}, folder.path())->progress.fromCache, 0);
    }

    void aRefusedRequestLosesNothing() {
        const test::ScratchFolder folder;
        test::writeImages(folder / "photos", 5);
        test::writeFile(folder / "none/notes.txt", "a\nb\n");
        Session session;
        session.openModel(model());
        session.addSet(folder / "photos", Role::Id);
        const SnapshotPtr before = session.wait();

        session.openModel({.path = folder / "photos/0.png"});
        VERIFY_CONTAINS(lastRefusal(session.wait()), "image");
        session.reviseModel([&](ModelRequest& request) { request.classesFile = folder / "none/notes.txt"; });
        VERIFY_CONTAINS(lastRefusal(session.wait()), "names 2 classes, but the model has 5");
        session.addSet(folder / "photos/../photos/", Role::Ood);
        VERIFY_CONTAINS(lastRefusal(session.wait()), "is a set already");
        session.addSet(folder / "none", Role::Ood);
        VERIFY_CONTAINS(lastRefusal(session.wait()), "holds no images");
        session.chooseScore("deconf_h");
        VERIFY_CONTAINS(lastRefusal(session.wait()), "DeConf head");

        const SnapshotPtr after = session.wait();
        QCOMPARE(after->model->hash, before->model->hash);
        QCOMPARE(after->sets.size(), 1);
        QCOMPARE(scoresOf(after), scoresOf(before));
    }

    void cancelKeepsWhatIsDoneAndResumeFinishesIt() {
        const test::ScratchFolder folder;
        test::writeImages(folder.path(), 100);
        ModelRequest slow{
            .path = model().path,
            .preprocessing = {.size = PixelSize{768, 768}},
            .useCache = false,
        };
        slow.device.kind = DeviceChoice::Kind::Cpu;
        std::atomic<Session*> toCancel = nullptr;
        Session session([&] {
            if (Session* running = toCancel; running != nullptr && running->snapshot()->progress.done > 0) {
                toCancel.exchange(nullptr)->cancel();
            }
        });
        toCancel = &session;
        session.openModel(slow);
        session.addSet(folder.path(), Role::Id);
        const SnapshotPtr stopped = session.wait();
        QCOMPARE(stopped->progress.activity, Activity::Cancelled);
        QVERIFY(stopped->sets[0].counts.scored > 0 && stopped->sets[0].counts.waiting > 0);
        QCOMPARE(stopped->idScores->size(), stopped->sets[0].counts.scored);

        session.resume();
        const SnapshotPtr finished = session.wait();
        QCOMPARE(finished->progress.activity, Activity::Idle);
        QCOMPARE(scoresOf(finished), scoresOf(scored(slow, folder.path())));
    }

    void theDemosImagesNeverSetTheThresholdOfOtherWork() {
        const test::ScratchFolder folder;
        test::writeImages(folder.path(), 5);
        const std::array<std::function<void(Session&, SetId)>, 2> turnsToOwnWork{
            [](Session& session, SetId) { session.openModel(model()); },
            [](Session& session, SetId own) { session.setRole(own, Role::Id); }};
        for (const auto& turn : turnsToOwnWork) {
            Session session;
            session.pause();
            session.openDemo(demoArchive(), DemoModel::DeConf);
            session.addSet(folder.path(), Role::Audit);
            session.reviseModel([](ModelRequest& request) { request.preprocessing.bgr = true; });
            QCOMPARE(session.wait()->sets.size(), 6);
            const SetId own = session.wait()->sets.back().id;
            turn(session, own);
            QCOMPARE(session.wait()->sets.size(), 1);
            QVERIFY(session.wait()->find(own) != nullptr);
        }
    }

    void pauseHoldsEvenNewSets() {
        const test::ScratchFolder folder;
        test::writeImages(folder.path(), 5);
        Session session;
        session.pause();
        session.openModel(model());
        session.addSet(folder.path(), Role::Audit);
        QCOMPARE(session.wait()->progress.activity, Activity::Paused);
        QCOMPARE(session.wait()->progress.done, 0);
        session.resume();
        QCOMPARE(session.wait()->progress.done, 5);
    }

    void setsOfOneNameAreToldApartAndOverlapIsNoted() {
        const test::ScratchFolder folder;
        test::writeImages(folder / "a/test/inner", 2);
        test::writeImages(folder / "b/test", 2);
        Session session;
        for (const char* name : {"a/test", "b/test/", "a/test/inner"}) {
            session.addSet(folder / name, Role::Audit);
        }
        const SnapshotPtr snapshot = session.wait();
        QCOMPARE(snapshot->sets.at(0).name, "test");
        QCOMPARE(snapshot->sets.at(1).name, "b/test");
        QVERIFY(snapshot->sets.at(1).notes.empty());
        VERIFY_CONTAINS(QString::fromStdString(snapshot->sets.at(2).notes.at(0)), "in test too");
    }

    void anyOrderOfRequestsEndsAsAFreshSessionWould() {
        const test::ScratchFolder folder;
        for (unsigned label = 0; label < 5; ++label) {
            test::writeImages(folder / "id" / std::to_string(label), 20, 100 * label);
        }
        test::writeImages(folder / "other", 60, 1000);
        const SnapshotPtr fresh = scored(model("deconf_c.safetensors"), folder / "id");

        std::mt19937 random(1);
        for (int round = 0; round < 10; ++round) {
            Session session;
            session.addSet(folder / "id", Role::Audit);
            const SetId id = session.wait()->sets.at(0).id;
            const std::array<std::function<void()>, 10> actions{
                [&] { session.openModel({.path = model().path, .useCache = false}); },
                [&] { session.openModel(model("deconf_e.safetensors")); },
                [&] { session.addSet(folder / "other", Role::Ood); },
                [&] { session.removeSet(SetId{1 + static_cast<std::uint32_t>(random() % 3)}); },
                [&] { session.setRole(id, allRoles.at(random() % allRoles.size())); },
                [&] { session.chooseScore(random() % 2 == 0 ? "deconf_g" : "msp"); },
                [&] { session.chooseBins(static_cast<int>(1 + random() % 20)); },
                [&] { session.cancel(); },
                [&] { session.resume(); },
                [&] { QTest::qSleep(5); }};
            for (int step = 0; step < 40; ++step) {
                actions.at(random() % actions.size())();
            }
            session.openModel(model("deconf_c.safetensors"));
            session.setRole(id, Role::Id);
            session.chooseScore("auto");
            session.chooseBins(fresh->bins);
            const SnapshotPtr last = session.wait();
            QCOMPARE(*last->idScores, *fresh->idScores);
            VERIFY_NEAR(last->sets[0].calibration->ece, fresh->sets[0].calibration->ece, 1e-12);
            QCOMPARE(last->sets[0].calibration->count, 100);
        }
    }
};
OODSCOPE_TEST(SessionTest)

#include "session_test.moc"
