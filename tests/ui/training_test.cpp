#include "core/head_kind.h"
#include "pipeline/head_study.h"
#include "tests/support/class_folders.h"
#include "tests/ui/window_driver.h"
#include "ui/common/figure.h"
#include "ui/common/text_table.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/compare_state.h"
#include "ui/decomposition/group_table.h"
#include "ui/state/workspace_state.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

constexpr int patience = 60'000;

class TrainingDriver : public WindowDriver {
public:
    void choosePath(const QString& button, const fs::path& path) {
        click(button);
        auto* name = find<QLineEdit>("fileNameEdit", window().findChild<QFileDialog*>());
        name->setText(QString::fromStdString(path));
        QTest::keyClick(name, Qt::Key_Return);
        settle();
    }

    void type(const QString& editor, const QString& text) {
        auto* box = find<QAbstractSpinBox>(editor);
        box->selectAll();
        QTest::keyClicks(box, text);
        QTest::keyClick(box, Qt::Key_Return);
    }

    void setUp(const ScratchFolder& folder, HeadKind head, const QString& epochs) {
        trigger("train");
        choosePath("trainingData", folder / "classes");
        choose("trainingHead", static_cast<int>(head));
        choose("trainingNetwork", 0);
        type("trainingSize", "12");
        type("trainingEpochs", epochs);
        type("validationShare", "50");
        click("moreSettings");
        type("batch_size", "16");
        choosePath("trainingOut", folder / "model.safetensors");
    }

    bool offers(const QString& button) { return find<QAbstractButton>(button)->isVisible(); }
    QString cell(int row, GroupTable::Column column) {
        return find<GroupTable>("headGroups")->model()->index(row, column).data().toString();
    }
};

} // namespace

class TrainingWindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ScratchFolder> folder_;

private slots:
    void init() {
        folder_ = std::make_unique<ScratchFolder>();
        writeClasses(*folder_ / "classes", 60);
    }

    void proserGoesFromAFolderToCompareAndItsFigures() {
        TrainingDriver ui;
        ui.setUp(*folder_, HeadKind::Proser, "4");
        auto* classes = ui.find<QListWidget>("unknownClasses");
        QCOMPARE(classes->item(1)->text(), "grey (60)");
        classes->setCurrentRow(1);
        QTest::keyClick(classes, Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(numberIn(ui.figure("trainingForecast")) > 0, patience);
        VERIFY_CONTAINS(ui.text("trainingPlan"), "of 2 classes at 12 × 12 px");
        VERIFY_CONTAINS(ui.text("trainingPlan"), "60 of unknown classes");

        ui.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(ui.offers("openTrained"), patience);
        QCOMPARE(ui.figure("trainingEpoch"), "4");
        const double accuracy = numberIn(ui.figure("validationAccuracy"));
        ui.click("openTrained");
        QCOMPARE(ui.snapshot().model->head, "PROSER");
        VERIFY_NEAR(100 * ui.set(Role::Id).calibration->accuracy, accuracy, 0.05);
        QCOMPARE(ui.set(Role::Ood).counts.scored, 60);
        CompareState& compare = ui.find<ComparePage>("comparePage")->compareState();
        QVERIFY(ui.find<ComparePage>("comparePage")->isVisible());
        QTRY_COMPARE_WITH_TIMEOUT(compare.modelCount(), 2, patience);
        QCOMPARE(compare.second().snapshot()->model->name, "model-baseline");
        QCOMPARE(compare.second().snapshot()->model->head, "linear");

        ui.showTab("Unknown");
        const OpenSetFigures figures = openSetFigures(ui.snapshot(), {}).at(0);
        QTRY_VERIFY(!ui.figure("oscr").isEmpty());
        VERIFY_NEAR(numberIn(ui.figure("oscr")), 100 * figures.oscr, 0.05);
        VERIFY_NEAR(numberIn(ui.figure("macroF1")), 100 * *figures.macroF1, 0.05);

        VERIFY_NEAR(numberIn(ui.figure("openness")), 100 * (1 - std::sqrt(2 / 3.0)), 0.05);

        const std::vector<double>& margins = ui.set(Role::Id).columns->scores[figures.score];
        ui.state().select(
            ImageRef{ui.set(Role::Id).id,
                     static_cast<std::uint32_t>(std::ranges::min_element(margins) - margins.begin())});
        ui.settle();
        QVERIFY(ui.tableRow("imageFacts", "Predicted").value(0).startsWith("unknown ("));
        QVERIFY(!ui.tableRow("topClasses", "“unknown”").empty());

        ui.state().workspace().saveAs(*folder_ / "first.oodscope");
        QTRY_VERIFY(!ui.state().workspace().file().empty());
        ui.trigger("train");
        ui.click("openTrained");
        QTRY_VERIFY(ui.state().workspace().file().empty());
    }

    void aTrainingOutlivesTheProgramAndIsOfferedAgain() {
        const fs::path model = *folder_ / "model.safetensors";
        double epochs = 0;
        {
            TrainingDriver ui;
            ui.setUp(*folder_, HeadKind::Linear, "5000");
            ui.click("startTraining");
            QTRY_VERIFY_WITH_TIMEOUT(numberIn(ui.figure("trainingEpoch")) >= 2, patience);
            QVERIFY(!ui.find<QWidget>("trainingEpochs")->isEnabled());
            ui.click("stopTraining");
            QTRY_VERIFY_WITH_TIMEOUT(ui.offers("restartTraining"), patience);
            epochs = numberIn(ui.figure("trainingEpoch"));
            ui.click("startTraining");
            QTRY_VERIFY_WITH_TIMEOUT(numberIn(ui.figure("trainingEpoch")) > epochs, patience);
            epochs = numberIn(ui.figure("trainingEpoch"));
        }
        QVERIFY(!fs::exists(model));
        TrainingDriver ui;
        ui.trigger("train");
        QCOMPARE(ui.find<QAbstractButton>("startTraining")->text(), "&Resume");
        QCOMPARE(ui.find<QSpinBox>("trainingEpochs")->value(), 5000);
        QTRY_VERIFY_WITH_TIMEOUT(numberIn(ui.figure("trainingEpoch")) >= epochs, patience);
        QVERIFY(ui.find<QWidget>("lossCurves")->isVisible());
        ui.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.figure("trainingEpoch").isEmpty(), patience);
        QVERIFY(numberIn(ui.figure("trainingEpoch")) >= epochs);
    }

    void calDetrStartsFromTheOpenDetectorAndEndsBesideIt() {
        TrainingDriver ui;
        ui.drop({fixture("detectors/detr")});
        ui.trigger("train");
        ui.choose("trainingHead", static_cast<int>(HeadKind::CalDetr));
        QCOMPARE(ui.find<QComboBox>("trainingNetwork")->currentText(), "Start from the open model");
        VERIFY_CONTAINS(ui.text("trainingHeadline"), "COCO annotations");
        ui.choosePath("trainingData", fixture("detectors/images"));
        ui.choosePath("trainingLabels", fixture("detectors/annotations.json"));
        ui.type("trainingEpochs", "1");
        ui.type("validationShare", "50");
        ui.choosePath("trainingOut", *folder_ / "tuned.safetensors");
        ui.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(ui.offers("openTrained"), patience);
        QTest::keyClick(ui.find<QWidget>("openTrained"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(!ui.tableRow("boxMethods", "A: tuned").empty(), patience);
        QVERIFY(ui.find<QWidget>("boxMethods")->isVisible());
    }

    void problemsAreSaidAndLeaveNoModel() {
        TrainingDriver ui;
        ui.trigger("train");
        QVERIFY(!ui.find<QAbstractButton>("startTraining")->isEnabled());
        ui.setUp(*folder_, HeadKind::Linear, "3");
        ui.type("learning_rate", "1000000");
        ui.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("trainingProblem").contains("diverged"), patience);
        QVERIFY(!fs::exists(*folder_ / "model.safetensors") && !ui.offers("openTrained"));
        ui.choosePath("trainingData", *folder_ / "classes" / "dark");
        QTRY_VERIFY_WITH_TIMEOUT(ui.text("trainingProblem").contains("at least two"), patience);
    }

    void anEvidentialHeadOnTheOpenModelShowsBeliefs() {
        TrainingDriver ui;
        ui.drop({fixture("models/deconf_c.safetensors")});
        ui.drop({*folder_ / "classes"}, Role::Audit);
        ui.setUp(*folder_, HeadKind::Evidential, "9");
        ui.choose("trainingNetwork",
                  ui.find<QComboBox>("trainingNetwork")->findText("Start from the open model"));
        QCOMPARE(ui.find<QDoubleSpinBox>("learning_rate")->value(), 0.001);
        QVERIFY(!ui.offers("trainsBaseline"));
        ui.type("trainingEpochs", "2");
        ui.click("startTraining");
        QTRY_VERIFY_WITH_TIMEOUT(ui.offers("openOnPresentSets"), patience);
        ui.click("openOnPresentSets");
        QCOMPARE(ui.snapshot().sets.size(), 1);
        ui.showTab("Evidence");
        QTRY_COMPARE(ui.cell(2, GroupTable::Class), "grey");
        const HeadStudy study = *studyHead(ui.snapshot());
        VERIFY_NEAR(ui.cell(2, GroupTable::Second).toDouble(), study.sets[0].classes[1].numbers[1].median,
                    5e-4);

        auto* table = ui.find<GroupTable>("headGroups");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(2, 0)).center());
        ui.settle();
        QCOMPARE(ui.listed().size(), 60);
        QCOMPARE(ui.set(Role::Audit).labelOf(ui.listed().front().index), 1);
        ui.state().select(ui.listed().front());
        ui.settle();
        double whole = ui.tableRow("imageFacts", "Uncertainty").value(0).toDouble();
        for (const char* name : {"dark", "grey", "light"}) {
            whole += ui.tableRow("topClasses", name).value(1).toDouble();
        }
        VERIFY_NEAR(whole, 1, 0.003);
    }
};
OODSCOPE_TEST(TrainingWindowTest)

#include "training_test.moc"
