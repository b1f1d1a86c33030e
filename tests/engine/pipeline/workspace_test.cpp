#include "pipeline/session.h"
#include "pipeline/workspace.h"
#include "resources/demo.h"
#include "tests/support/scenes.h"
#include "tests/support/test_support.h"

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

constexpr auto wholeTree = fs::copy_options::recursive;

/// A model, 36 images and a workspace with one mark, side by side in "project".
struct Project {
    ScratchFolder folder;
    fs::path root = fs::canonical(folder.path()) / "project";
    SnapshotPtr saved;

    explicit Project(const std::function<void(Session&)>& choose = [](Session&) {}) {
        writeColourClasses(root / "images", 12);
        fs::copy(fixture("models/padded.th"), root / "model.th");
        Session session;
        session.openModel({.path = root / "model.th"});
        session.addSet(root / "images", Role::Id);
        session.wait();
        choose(session);
        saved = session.wait();
        Workspace workspace(root / "work.oodscope", Workspace::Mode::OpenOrCreate);
        workspace.save(*saved->setup);
        workspace.edit({{homeOf(*saved->sets.back().images, 0), Mark{Decision::Relabel, "gr\xFCn"}}});
    }
};

struct Reopened {
    Workspace workspace;
    Session session;
    SnapshotPtr snapshot;

    explicit Reopened(const fs::path& file, const std::vector<fs::path>& hints = {})
        : workspace(file, Workspace::Mode::Open) {
        session.restore(std::make_shared<const Setup>(workspace.setup(hints)), demoArchive());
        snapshot = session.wait();
    }

    std::string firstMark() {
        const Mark* mark = markOf(*workspace.marks(), *session.wait()->sets.back().images, 0);
        return mark == nullptr ? "" : mark->label;
    }
};

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void reopensWholeWithNoInference() {
        const Project project([](Session& session) {
            session.holdOut({.set = session.snapshot()->sets[0].id, .images = {0, 1, 2}});
            session.splitSet({.set = session.wait()->sets[0].id, .fitShare = 0.3});
            session.chooseHead(true);
            session.wait();
            session.chooseScore("energy");
            session.chooseScoreSettings({.energyTemperature = 3});
            session.chooseTemperature({2});
            session.chooseBins(7);
        });
        QVERIFY(project.saved->refusals.empty());
        Reopened reopened(project.root / "work.oodscope");
        const Snapshot& now = *reopened.snapshot;
        QVERIFY(now.refusals.empty() && now.isHeadFitted);
        QCOMPARE(now.progress.fromCache, 36);
        QCOMPARE(now.progress.secondsScoring, 0);
        QCOMPARE(now.scores[now.activeScore].id, "energy");
        QCOMPARE(now.bins, 7);
        QCOMPARE(now.model->preprocessingCheck, project.saved->model->preprocessingCheck);
        QCOMPARE(now.sets.size(), 3);
        for (auto before = project.saved->sets.begin(); const SetView& set : now.sets) {
            QVERIFY(set.name == before->name && set.role == before->role &&
                    set.images->paths == before->images->paths);
            QCOMPARE(set.columns->confidence, before->columns->confidence);
            QCOMPARE(*set.sortedScores, *before++->sortedScores);
        }
        QCOMPARE(reopened.firstMark(), "gr\xFCn");
    }

    void followsAMove_data() {
        QTest::addColumn<QString>("move");
        for (const char* move :
             {"rename the images", "move the project", "move the workspace", "copy the project"}) {
            QTest::newRow(move) << move;
        }
    }

    void followsAMove() {
        QFETCH(QString, move);
        const Project project;
        const fs::path other = project.root.parent_path() / "other";
        fs::path file = other / "work.oodscope";
        fs::path images = other / "images";
        if (move == "rename the images") {
            fs::rename(project.root / "images", images = project.root / "pictures");
            file = project.root / "work.oodscope";
        } else if (move == "move the project") {
            fs::rename(project.root, other);
        } else if (move == "move the workspace") {
            fs::create_directory(other);
            fs::rename(project.root / "work.oodscope", file);
            images = project.root / "images";
        } else {
            fs::copy(project.root, other, wholeTree);
        }
        // The second time, the new place has been saved.
        for (int time = 0; time < 2; ++time) {
            Reopened reopened(file);
            QVERIFY(reopened.snapshot->refusals.empty());
            QCOMPARE(reopened.snapshot->sets.at(0).images->root, images);
            QCOMPARE(reopened.snapshot->progress.fromCache, 36);
            QCOMPARE(*reopened.snapshot->sets[0].sortedScores, *project.saved->sets[0].sortedScores);
            QCOMPARE(reopened.firstMark(), "gr\xFCn");
            reopened.workspace.save(*reopened.snapshot->setup);
        }
    }

    void scoresOnlyWhatIsNewOrChanged() {
        const Project project;
        save(scene(1), project.root / "images/red/new.png");
        save(scene(2), project.root / "images/red/5.png");
        fs::remove(project.root / "images/red/6.png");
        const Reopened reopened(project.root / "work.oodscope");
        QCOMPARE(reopened.snapshot->progress.done, 36);
        QCOMPARE(reopened.snapshot->progress.fromCache, 34);
    }

    void anEditedFolderIsNotExchangedForItsBackup() {
        const Project project;
        fs::rename(project.root / "images", project.root / "backup");
        writeColourClasses(project.root / "images", 12, 77);
        QCOMPARE(Reopened(project.root / "work.oodscope").snapshot->sets.at(0).images->root,
                 project.root / "images");
    }

    void anotherDaysFramesAreNotTakenForASet() {
        const ScratchFolder frames;
        for (unsigned frame = 0; frame < 8; ++frame) {
            const fs::path file =
                frames / (frame < 4 ? "day1" : "day2") / (std::to_string(frame % 4) + ".bmp");
            save(scene(frame), file);
            fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(frame));
        }
        const Project project([&](Session& session) { session.addSet(frames / "day2", Role::Audit); });
        const ScratchFolder far;
        fs::copy(frames.path(), far.path(), wholeTree);
        fs::remove_all(frames / "day2");
        const fs::path file = project.root / "work.oodscope";
        QCOMPARE(Reopened(file, {far.path()}).snapshot->sets.at(1).images->root.filename(), "day2");

        Reopened lacking(file, {far / "day1"});
        QCOMPARE(lacking.snapshot->setup->missingSets, 1);
        lacking.session.addSet(far / "day1", Role::Audit);
        QCOMPARE(lacking.session.wait()->setup->missingSets, 1);
        Setup other = *lacking.session.wait()->setup;
        other.sets.pop_back();
        QVERIFY(markOf(lacking.workspace.marksUnder(other), *other.sets.back().images, 0) == nullptr);
    }

    void whatIsMissingIsKeptUntilItTurnsUp() {
        const Project project([](Session& session) { session.chooseTemperature({2}); });
        const ScratchFolder far;
        fs::copy(project.root / "images", far / "a", wholeTree);
        fs::rename(project.root / "model.th", far / "model.th");
        fs::remove_all(project.root / "images");
        {
            Reopened lacking(project.root / "work.oodscope");
            QCOMPARE(lacking.snapshot->refusals.size(), 2);
            VERIFY_CONTAINS(QString::fromStdString(lacking.snapshot->refusals.back().message),
                            "images was not found");
            lacking.workspace.save(*lacking.snapshot->setup);
        }
        QCOMPARE(Reopened(project.root / "work.oodscope", {far.path()}).snapshot->sets.size(), 1);
        Reopened reopened(project.root / "work.oodscope");
        reopened.session.addSet(far / "a", Role::Audit);
        reopened.session.openModel({.path = far / "model.th"});
        const SnapshotPtr found = reopened.session.wait();
        QVERIFY(found->sets.at(0).role == Role::Id && found->setup->missingSets == 0);
        QCOMPARE(found->temperature.value, 2);
        QCOMPARE(found->progress.fromCache, 36);
        QCOMPARE(reopened.firstMark(), "gr\xFCn");
    }

    void anotherFolderInTheOldPlaceGetsNoMarks() {
        const Project project;
        fs::rename(project.root / "images", project.root / "old");
        writeColourClasses(project.root / "images", 2, 77);
        Reopened reopened(project.root / "work.oodscope");
        QCOMPARE(reopened.firstMark(), "gr\xFCn");
        reopened.session.addSet(project.root / "images", Role::Audit);
        QCOMPARE(reopened.session.wait()->sets.size(), 2);
        QCOMPARE(reopened.firstMark(), "");
    }

    void savingOverAWorkspaceKeepsTheMarksOfAMovedFolder() {
        const Project project;
        fs::rename(project.root / "images", project.root / "moved");
        Session session;
        session.openModel({.path = project.root / "model.th"});
        session.addSet(project.root / "moved", Role::Audit);
        const SnapshotPtr snapshot = session.wait();
        Workspace workspace(project.root / "work.oodscope", Workspace::Mode::Open);
        workspace.takeOver(*snapshot->setup);
        workspace.addMarks({{homeOf(*snapshot->sets[0].images, 0), {Decision::Drop}}});
        QCOMPARE(Reopened(project.root / "work.oodscope").firstMark(), "gr\xFCn");
        QCOMPARE(workspace.marks()->size(), 1);
    }

    void version1OpensWhole() {
        const ScratchFolder folder;
        fs::copy(fixture("workspaces/v1.oodscope"), folder / "v1.oodscope");
        Reopened reopened(folder / "v1.oodscope");
        QVERIFY(reopened.snapshot->refusals.empty() && reopened.snapshot->isHeadFitted);
        QCOMPARE(reopened.snapshot->scores[reopened.snapshot->activeScore].id, "gen");
        QCOMPARE(reopened.snapshot->scoreSettings.genGamma, 0.2);
        QVERIFY(reopened.workspace.setup().goal == ThresholdGoal(KeepShare{0.9}));
        std::size_t marked = 0;
        for (const SetView& set : reopened.snapshot->sets) {
            for (std::size_t index = 0; index < set.images->size(); ++index) {
                marked += markOf(*reopened.workspace.marks(), *set.images, index) != nullptr ? 1 : 0;
            }
        }
        QVERIFY(marked > 0);
        QCOMPARE(marked, reopened.workspace.marks()->size());
    }

    void aFileThatIsNoneIsRefusedAndLeftAlone() {
        const Project project;
        const std::string whole = readFile(project.root / "work.oodscope");
        std::string newer = whole;
        newer[63] = 2; // SQLite's user version.
        for (const auto& [contents, reason] : {std::pair{std::string(5000, 'x'), "not a workspace"},
                                               {newer, "version 2"},
                                               {whole.substr(0, 5000), "damaged"}}) {
            writeFile(project.root / "bad.oodscope", contents);
            for (const auto mode : {Workspace::Mode::Open, Workspace::Mode::OpenOrCreate}) {
                VERIFY_CONTAINS(messageOf([&] { Workspace(project.root / "bad.oodscope", mode).setup(); }),
                                reason);
            }
            QVERIFY(readFile(project.root / "bad.oodscope") == contents);
        }
        VERIFY_CONTAINS(messageOf([&] { Workspace(project.root / "none.oodscope", Workspace::Mode::Open); }),
                        "cannot be opened");
    }
};

OODSCOPE_TEST(WorkspaceTest)

#include "workspace_test.moc"
