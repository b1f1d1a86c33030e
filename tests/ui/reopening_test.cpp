#include "pipeline/threshold_file.h"
#include "pipeline/workspace.h"
#include "tests/support/scenes.h"
#include "tests/ui/window_driver.h"
#include "ui/state/workspace_state.h"

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

/// What becomes of a workspace's threshold in the window.
class ReopeningWindowTest : public QObject {
    Q_OBJECT

    std::optional<ScratchFolder> folder_;

    fs::path file(const char* name) const { return *folder_ / name; }

    void saveAfter(const std::function<void(WindowDriver&)>& choose) const {
        WindowDriver ui;
        ui.drop({file("model.th"), file("images")}, Role::Id);
        choose(ui);
        ui.settle();
        ui.state().workspace().saveAs(file("w.oodscope"));
    }

    void reopen(WindowDriver& ui) const {
        ui.state().workspace().open(file("w.oodscope"));
        QTRY_VERIFY(!ui.state().workspace().file().empty());
        ui.settle();
    }

private slots:
    void init() {
        folder_.emplace();
        fs::copy(fixture("models/padded.th"), file("model.th"));
        writeColourClasses(file("images"), 12);
    }

    void aFixedCutLastsAsLongAsItsStatistics() {
        saveAfter([](WindowDriver& ui) { ui.state().cutAt(-1.25); });
        for (const bool isChanged : {false, true}) {
            writeColourClasses(file("images"), isChanged ? 14 : 12);
            WindowDriver ui;
            reopen(ui);
            QVERIFY(ui.state().setting().goal() == (isChanged ? ThresholdGoal() : FixedCut{-1.25}));
        }
    }

    void aFixedCutDoesNotLandOnAScoreThatIsChosenMeanwhile() {
        saveAfter([](WindowDriver& ui) { ui.state().cutAt(-1.25); });
        WindowDriver ui;
        ui.state().session().pause();
        ui.state().workspace().open(file("w.oodscope"));
        QTRY_VERIFY(ui.snapshot().model && !ui.snapshot().sets.empty());
        ui.state().session().chooseScore("energy");
        ui.state().session().resume();
        ui.settle();
        QVERIFY(!std::holds_alternative<FixedCut>(ui.state().setting().goal()));
    }

    void aThresholdFilesCutGoesWithIt() {
        saveAfter([this](WindowDriver& ui) {
            exportThreshold(ui.snapshot(), KeepShare{0.5}, file("t.json"));
            ui.drop({file("t.json")});
            QVERIFY(ui.snapshot().rule);
        });
        fs::remove(file("t.json"));
        WindowDriver ui;
        reopen(ui);
        QVERIFY(ui.state().setting().goal() == ThresholdGoal());

        ui.state().keep(0.8);
        QTRY_VERIFY(Workspace(file("w.oodscope"), Workspace::Mode::Open).setup().thresholdFile.empty());
    }

    void aFixedCutWaitsForItsFitSet() {
        writeColourClasses(file("fit"), 12, 300);
        saveAfter([this](WindowDriver& ui) {
            ui.drop({file("fit")}, Role::Fit);
            ui.state().cutAt(-1.25);
        });
        const ScratchFolder far;
        fs::copy(file("fit"), far / "fit", fs::copy_options::recursive);
        fs::remove_all(file("fit"));
        WindowDriver ui;
        reopen(ui);
        QVERIFY(ui.state().setting().goal() == ThresholdGoal());
        ui.drop({far / "fit"});
        QVERIFY(ui.state().setting().goal() == ThresholdGoal(FixedCut{-1.25}));
    }

    void aGoalOutlastsFilesThatAreMissing() {
        saveAfter([](WindowDriver& ui) { ui.state().keep(0.8); });
        const ScratchFolder far;
        fs::rename(file("model.th"), far / "model.th");
        fs::remove_all(file("images"));
        WindowDriver ui;
        reopen(ui);
        ui.state().session().chooseBins(7);
        ui.settle();
        ui.drop({far / "model.th"});
        QVERIFY(ui.state().setting().goal() == ThresholdGoal(KeepShare{0.8}));
    }
};

OODSCOPE_TEST(ReopeningWindowTest)

#include "reopening_test.moc"
