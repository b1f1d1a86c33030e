#include "pipeline/inspection.h"
#include "pipeline/session.h"
#include "tests/support/image_folder.h"
#include "tests/support/test_support.h"

using namespace oodscope;

class DerivedSetsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;

    SetId openPhotos(Session& session, const char* model = "padded.th") {
        session.openModel({.path = test::fixture("models") / model, .useCache = false});
        session.addSet(folder_ / "photos", Role::Audit);
        return session.wait()->sets.at(0).id;
    }

private slots:
    void initTestCase() {
        for (unsigned label = 0; label < 5; ++label) {
            test::writeImages(folder_ / "photos" / std::string(1, static_cast<char>('a' + label)), 20,
                              100 * label);
        }
    }

    void aSplitIsSeededEvenByFolderAndNeedsNoNewPass() {
        std::vector<std::vector<std::string>> fitPaths;
        for (const std::uint64_t seed : {1, 1, 2}) {
            Session session;
            const SetId whole = openPhotos(session);
            session.pause();
            session.splitSet({.set = whole, .fitShare = 0.3, .seed = seed});
            const SnapshotPtr snapshot = session.wait();
            const SetView& fit = snapshot->sets.at(0);
            const SetView& id = snapshot->sets.at(1);
            QCOMPARE((std::array{fit.role, id.role}), (std::array{Role::Fit, Role::Id}));
            QCOMPARE((std::array{fit.counts.scored, id.counts.scored}), (std::array<std::size_t, 2>{30, 70}));
            QCOMPARE(std::ranges::count(fit.images->folderOf, 3), 6);
            QVERIFY(std::ranges::find_first_of(fit.images->paths, id.images->paths) ==
                    fit.images->paths.end());
            QCOMPARE(id.calibration->count, 70);
            fitPaths.push_back(fit.images->paths);
        }
        QCOMPARE(fitPaths[0], fitPaths[1]);
        QVERIFY(fitPaths[0] != fitPaths[2]);
    }

    void aHeldOutFolderLeavesFitTooAndShiftsNoLabel() {
        Session session;
        session.splitSet({.set = openPhotos(session)});
        session.holdOut({.set = session.wait()->sets.at(1).id, .folders = {"b"}, .images = {0}});
        const SnapshotPtr snapshot = session.wait();
        QCOMPARE(snapshot->sets.at(0).counts.scored, 40);
        QCOMPARE(snapshot->sets.at(1).counts.scored, 39);
        QCOMPARE(snapshot->sets.at(1).labelOf(38), 4);
        QCOMPARE(snapshot->sets.at(2).name, "held out of photos (id)");
        QCOMPARE(snapshot->sets.at(2).counts.scored, 11);
        QVERIFY(snapshot->sets.at(2).detection);
        session.holdOut({.set = snapshot->sets.at(1).id, .folders = {"b"}});
        VERIFY_CONTAINS(QString::fromStdString(session.wait()->refusals.at(0).message),
                        "sub-folder called b");
    }

    void standInsAreNamedAsSuchAndLeaveNoFiles() {
        std::filesystem::path root;
        {
            Session session;
            const SetId photos = openPhotos(session);
            session.addStandIn(StandIn::ShuffledPatches);
            VERIFY_CONTAINS(QString::fromStdString(session.wait()->refusals.at(0).message), "Add an id set");
            session.setRole(photos, Role::Id);
            session.addStandIn(StandIn::ShuffledPatches);
            session.addStandIn(StandIn::GaussianNoise);
            const SnapshotPtr snapshot = session.wait();
            QCOMPARE(snapshot->sets.at(1).counts.scored, 100);
            QCOMPARE(snapshot->sets.at(1).notes.size(), 1); // None is a copy of its source.
            const SetView& noise = snapshot->sets.at(2);
            QCOMPARE(noise.name, "stand-in: gaussian-noise");
            QCOMPARE(noise.origin, SetOrigin::StandIn);
            session.reviseModel(
                [](ModelRequest& request) { request.preprocessing.size = PixelSize{48, 48}; });
            const SnapshotPtr resized = session.wait();
            root = resized->sets.at(2).images->root;
            const Picture seen =
                loadModelInput(root / noise.images->paths.at(0), resized->model->preprocessing);
            double squares = 0;
            for (const double level : seen.rgb) {
                squares += (level - 128) * (level - 128);
            }
            // Clipping at two deviations leaves 0.96 of 64; any resampling would leave far less.
            VERIFY_NEAR(std::sqrt(squares / static_cast<double>(seen.rgb.size())), 61.4, 2.5);
        }
        QVERIFY(!std::filesystem::exists(root));
    }

    void aSecondModelMeetsTheSameImages() {
        Session first;
        first.splitSet({.set = openPhotos(first)});
        Session second;
        second.openModel({.path = test::fixture("models/deconf_c.safetensors")});
        second.mirrorSets(first.wait());
        Session alone;
        alone.splitSet({.set = openPhotos(alone, "deconf_c.safetensors")});
        QCOMPARE(second.wait()->sets.at(1).id, first.wait()->sets.at(1).id);
        QCOMPARE(*second.wait()->idScores, *alone.wait()->idScores);
    }

    void anImageInTwoSetsIsReported() {
        const test::ScratchFolder folder;
        test::writeImages(folder.path(), 5, 18);
        Session session;
        openPhotos(session);
        session.addSet(folder.path(), Role::Ood);
        QCOMPARE(session.wait()->sets.at(1).notes.at(0),
                 "2 of its images are in photos too, and count in both.");
    }
};
OODSCOPE_TEST(DerivedSetsTest)

#include "derived_sets_test.moc"
