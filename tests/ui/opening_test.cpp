#include "tests/ui/counting.h"
#include "tests/ui/window_driver.h"
#include "ui/common/card.h"
#include "ui/common/text_table.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QScopeGuard>
#include <QScrollBar>
#include <QSpinBox>

namespace oodscope::test {

class OpeningTest : public QObject {
    Q_OBJECT

    static void answerFileDialog(WindowDriver& ui, const std::filesystem::path& path) {
        auto* dialog = ui.window().findChild<QFileDialog*>();
        QVERIFY(dialog != nullptr);
        auto* name = ui.find<QLineEdit>("fileNameEdit", dialog);
        name->setText(QString::fromStdString(path));
        QTest::keyClick(name, Qt::Key_Return);
        ui.settle();
    }

private slots:
    void aDropOpensAModelAndFolders() {
        WindowDriver ui;
        QVERIFY(ui.find<QWidget>("welcome")->isVisible());
        ui.drop({demoFiles().id, demoFiles().model, demoFiles().outliers});
        QVERIFY(!ui.find<QWidget>("welcome")->isVisible());
        QCOMPARE(ui.tableRow("modelFacts", "Classes"), QStringList{"8"});
        QCOMPARE(ui.find<QComboBox>("role", ui.find<QWidget>("set:test"))->currentText(), "id");
        auto* strangers = ui.find<QWidget>("set:strangers");
        QCOMPARE(ui.find<QComboBox>("role", strangers)->currentText(), "audit");
        QCOMPARE(ui.listed().size(), ui.set(Role::Id).images->size() + ui.set(Role::Audit).images->size());
        VERIFY_CONTAINS(ui.text("counts", strangers), "by chance");

        const QColor colour = ui.state().colourOf(ui.set(Role::Audit).id);
        ui.choose("role", static_cast<int>(Role::Ood), strangers);
        VERIFY_NEAR(numberIn(ui.figure("auroc")),
                    percentAuroc(scoresOf(ui.snapshot(), ui.set(Role::Id)),
                                 scoresOf(ui.snapshot(), ui.set(Role::Ood))),
                    0.0501);
        ui.click("remove", ui.find<QWidget>("set:test"));
        QCOMPARE(ui.listed().size(), ui.set(Role::Ood).images->size());
        QCOMPARE(ui.state().colourOf(ui.set(Role::Ood).id), colour);

        ui.trigger("closeAll");
        QVERIFY(ui.find<QWidget>("welcome")->isVisible());
    }

    void opensAHubModelByItsNameOrItsPage() {
        const ScratchFolder cache;
        const std::string commit(40, 'a');
        writeFile(cache / "models--owner--net.json/refs/main", commit);
        writeFile(cache / "models--owner--net.json/.no_exist" / commit / "config.json", "");
        writeFile(cache / "models--owner--net.json/snapshots" / commit / "model.onnx",
                  readFile(fixture("exported/softmax.onnx")));
        qputenv("HF_HUB_CACHE", cache.path().c_str());
        WindowDriver ui;
        ui.trigger("openFromHub");
        auto* name = ui.find<QLineEdit>("hubName");
        QTest::keyClicks(name, "net");
        QTest::keyClick(name, Qt::Key_Return);
        QVERIFY(name->isVisible());
        name->setText(" https://huggingface.co/owner/net.json/tree/main ");
        QTest::keyClick(name, Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.snapshot().model.value().name, "owner/net.json");

        ui.trigger("closeAll");
        ui.window().openPaths({"hf:owner/net.json"});
        ui.settle();
        QCOMPARE(ui.tableRow("modelFacts", "Classes"), QStringList{"4"});
    }

    void whatIsOpenedRightAfterAResetIsShown() {
        WindowDriver ui;
        ui.window().reset();
        ui.state().session().openModel({.path = demoFiles().model});
        ui.settle();
        QVERIFY(ui.find<QWidget>("sidebar")->isVisible());
    }

    void eachZoneGivesItsRole() {
        const ScratchFolder scratch;
        WindowDriver ui;
        for (const Role role : allRoles) {
            const auto folder = scratch / ("train" + std::to_string(static_cast<int>(role)));
            copyImages(demoFiles().id, folder, 2);
            ui.drop({folder}, role);
            QCOMPARE(ui.snapshot().sets.back().role, role);
        }
        VERIFY_CONTAINS(ui.text("headerHint"), "Drop a model");
    }

    void whatIsMissingIsAHintAndNeverAZero() {
        const ScratchFolder scratch;
        copyImages(demoFiles().id, scratch / "few", 5);
        WindowDriver ui;
        ui.drop({demoFiles().model});
        VERIFY_CONTAINS(ui.find<Card>("browser")->hint(), "Drop a folder");

        ui.drop({demoFiles().outliers}, Role::Audit);
        QVERIFY(!ui.listed().empty());
        VERIFY_CONTAINS(ui.text("headerHint"), "add an id folder");
        VERIFY_CONTAINS(ui.find<Card>("reliabilityCard")->hint(), "needs labels");
        for (const char* figure : {"idKept", "flagged", "rejected", "tnr", "auroc"}) {
            QCOMPARE(ui.figure(figure), "");
        }

        ui.drop({scratch / "few"}, Role::Id);
        VERIFY_CONTAINS(ui.text("headerHint"), "at least 19 ID images, and there are 5");
        ui.drop({demoFiles().id});
        VERIFY_CONTAINS(ui.text("headerHint"), "add an ood folder");
        VERIFY_CONTAINS(ui.find<Card>("rocCard")->hint(), "add an ood folder");
        VERIFY_NEAR(numberIn(ui.figure("idKept")), 95, 0.5);
    }

    void pauseAndCancelStopARunningModel() {
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().id});
        const std::size_t total = ui.listed().size();
        // At this size the run would last many seconds, so it is still going when the buttons are pressed.
        ui.state().session().reviseModel([](ModelRequest& request) {
            request.preprocessing.size = PixelSize{400, 400};
            request.device.kind = DeviceChoice::Kind::Cpu;
        });
        const auto pressOnceBeyond = [&](const char* button, std::size_t done) {
            QTRY_VERIFY_WITH_TIMEOUT(ui.snapshot().progress.activity == Activity::Scoring &&
                                         ui.snapshot().progress.done > done,
                                     60'000);
            VERIFY_CONTAINS(ui.text("activity"), "Scoring");
            ui.click(button);
        };
        pressOnceBeyond("pauseButton", 20);
        VERIFY_CONTAINS(ui.text("activity"), "Paused");
        const std::size_t atPause = ui.listed().size();
        QTest::mouseClick(ui.find<QWidget>("resumeButton"), Qt::LeftButton);
        pressOnceBeyond("cancelButton", atPause);

        const std::size_t done = ui.listed().size();
        QVERIFY(atPause < done && done < total);
        VERIFY_CONTAINS(ui.text("activity"), "Cancelled");
        VERIFY_CONTAINS(ui.text("partial"), QString("Partial: %1\nof").arg(done));
        const SetView& id = ui.set(Role::Id);
        std::size_t kept = 0;
        for (const ImageRef image : ui.listed()) {
            kept += id.columns->scores[0][image.index] >= *ui.state().threshold() ? 1 : 0;
        }
        VERIFY_NEAR(numberIn(ui.figure("idKept")), 100.0 * kept / done, 0.0501);
    }

    void resumingAfterACancelKeepsTheSelectionAndScroll() {
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().id});
        const std::size_t done = ui.listed().size();
        auto* grid = ui.find<QAbstractItemView>("grid");
        const ImageRef chosen = ui.listed()[40];
        grid->setCurrentIndex(grid->model()->index(40, 0));
        const int scrolled = grid->verticalScrollBar()->value();
        QVERIFY(scrolled > 0);

        // Holding the session first stops the run at a known place, however fast the machine is.
        ui.state().session().pause();
        ui.drop({demoFiles().outliers}, Role::Ood);
        VERIFY_CONTAINS(ui.text("activity"), "Paused");
        ui.click("cancelButton");
        VERIFY_CONTAINS(ui.text("activity"), "Cancelled");
        VERIFY_CONTAINS(ui.text("partial"), "Partial");
        QCOMPARE(ui.listed().size(), done);
        QCOMPARE(ui.figure("auroc"), "");

        ui.click("resumeButton");
        QCOMPARE(ui.text("partial"), "");
        QCOMPARE(ui.listed().size(), done + ui.set(Role::Ood).images->size());
        QVERIFY(numberIn(ui.figure("auroc")) > 0);
        QVERIFY(ui.listed().at(grid->currentIndex().row()) == chosen);
        QCOMPARE(grid->verticalScrollBar()->value(), scrolled);
    }

    void anUnusableModelIsRefusedAndChangesNothing() {
        const ScratchFolder scratch;
        writeFile(scratch / "<b>notes.pt", "These are not weights.");
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().outliers});
        const auto before = ui.listed();
        ui.drop({scratch / "<b>notes.pt"});
        VERIFY_CONTAINS(ui.text("bannerText"), "<b>notes.pt");
        QVERIFY(QApplication::activeModalWidget() == nullptr);
        QVERIFY(ui.listed() == before);
        ui.click("dismiss");
        QCOMPARE(ui.text("bannerText"), "");
    }

    void unreadableImagesAreListedAndTheRunGoesOn() {
        const ScratchFolder scratch;
        const auto folder = scratch / "<i>caf\xe9 & 100%1";
        // Qt cannot remove a name that is not UTF-8.
        const QScopeGuard tidy([&] { std::filesystem::remove_all(folder); });
        copyImages(demoFiles().id, folder, 6);
        writeFile(folder / "broken.png", "no picture");
        writeFile(folder / "notes.md", "no picture either");
        WindowDriver ui;
        ui.drop({demoFiles().model, folder});
        QCOMPARE(ui.listed().size(), 6U);
        QCOMPARE(ui.text("problemsButton"), "1 file failed, 1 skipped");

        ui.click("problemsButton");
        QAbstractItemModel* problems = ui.find<QAbstractItemView>("problems")->model();
        const QAbstractItemModelTester tester(problems);
        const auto cell = [problems](int row, int column) {
            return problems->index(row, column).data().toString();
        };
        QCOMPARE(problems->rowCount(), 2);
        QCOMPARE(cell(0, 0) + ' ' + cell(0, 2), "failed broken.png");
        QCOMPARE(cell(0, 1), "<i>caf\uFFFD & 100%1");
        QCOMPARE(cell(0, 3).toStdString(), ui.set(Role::Audit).failures->front().reason);
        QCOMPARE(cell(1, 0) + ' ' + cell(1, 2), "skipped notes.md");

        for (const QWidget* widget : ui.window().findChildren<QWidget*>()) {
            QVERIFY(!widget->toolTip().contains("<i>"));
            const auto* label = qobject_cast<const QLabel*>(widget);
            QVERIFY(label == nullptr || label->textFormat() == Qt::PlainText);
        }
    }

    void aDroppedListNamesTheClasses() {
        const ScratchFolder scratch;
        writeFile(scratch / "names.txt", "k0\nk1\nk2\nk3\nk4\nk5\nk6\nk7\n");
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().outliers});
        ui.drop({scratch / "names.txt"});
        ui.state().select(ui.listed().front());
        ui.settle();
        const int predicted = ui.set(Role::Audit).columns->predicted[ui.listed().front().index];
        QCOMPARE(ui.find<TextTable>("topClasses")->rows().at(1).cells.first(), QString("k%1").arg(predicted));
    }

    void theSettingsDialogChangesOnlyWhatWasEdited() {
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().outliers});
        Preprocessing expected = ui.snapshot().model->preprocessing;
        const auto before = scoresOf(ui.snapshot(), ui.set(Role::Audit));
        ui.trigger("modelSettings");
        auto* dialog = ui.find<QDialog>("modelSettings");
        ui.find<QSpinBox>("width", dialog)->setValue(expected.size.width = 40);
        dialog->accept();
        ui.settle();
        QVERIFY(ui.snapshot().model->preprocessing == expected);
        VERIFY_CONTAINS(ui.tableRow("modelFacts", "Input").value(0), "40 × ");
        QVERIFY(scoresOf(ui.snapshot(), ui.set(Role::Audit)) != before);
    }

    void theMenusOpenAndExport() {
        const ScratchFolder scratch;
        WindowDriver ui;
        ui.trigger("openModel");
        answerFileDialog(ui, demoFiles().model);
        ui.trigger("add:id");
        answerFileDialog(ui, demoFiles().id);
        QCOMPARE(ui.listed().size(), ui.set(Role::Id).images->size());

        ui.state().keep(0.6);
        ui.trigger("exportCsv");
        answerFileDialog(ui, scratch / "scores.csv");
        QStringList lines = QString::fromStdString(readFile(scratch / "scores.csv")).trimmed().split('\n');
        const qsizetype accepted = lines.takeFirst().split(',').indexOf("accepted");
        const auto rejected = std::ranges::count_if(
            lines, [accepted](const QString& line) { return line.split(',').value(accepted) == "0"; });
        QCOMPARE(static_cast<double>(rejected), numberIn(ui.figure("flagged")));

        ui.trigger("exportJson");
        answerFileDialog(ui, scratch / "figures.json");
        VERIFY_CONTAINS(QString::fromStdString(readFile(scratch / "figures.json")), "\"ece\"");
    }

    void trainingImagesAreKeptFromSettingTheThreshold() {
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().id});
        VERIFY_CONTAINS(ui.text("trainingText"), "trained on the images in “test”?");
        ui.click("trainedOn");
        QCOMPARE(ui.snapshot().sets.front().role, Role::Fit);
        QVERIFY(!ui.state().threshold());
        QCOMPARE(ui.text("trainingText"), "");

        ui.choose("role", static_cast<int>(Role::Id), ui.find<QWidget>("set:test"));
        ui.click("notTrainedOn");
        QVERIFY(ui.state().threshold());
        QCOMPARE(ui.text("trainingText"), "");

        ui.drop({fixture("models/deconf_c.safetensors")});
        VERIFY_CONTAINS(ui.text("trainingText"), "Was the model trained");
    }

    void aDroppedThresholdFileGivesTheSameVerdicts() {
        const ScratchFolder scratch;
        WindowDriver ui;
        ui.drop({demoFiles().model, demoFiles().id, demoFiles().outliers});
        ui.state().keep(0.9);
        const double cut = *ui.state().threshold();
        const auto flaggedStrangers = [&] {
            return imagesWhere(ui.snapshot(),
                               [&](ImageRef image) {
                                   return image.set == ui.set(Role::Audit).id &&
                                          ui.state().verdictOf(ui.snapshot(), image) == Verdict::Flagged;
                               })
                .size();
        };
        const std::size_t flagged = flaggedStrangers();
        ui.click("exportThresholdButton");
        answerFileDialog(ui, scratch / "<b>gate.json");
        ui.trigger("closeAll");

        ui.drop({scratch / "<b>gate.json", demoFiles().outliers, demoFiles().model});
        QCOMPARE(ui.text("bannerText"), "");
        VERIFY_CONTAINS(ui.text("ruleText"), "<b>gate.json is in force");
        VERIFY_CONTAINS(ui.text("ruleAlarm"), "far more often than ID was: strangers");
        QCOMPARE(flaggedStrangers(), flagged);
        VERIFY_CONTAINS(ui.text("counts", ui.find<QWidget>("set:strangers")), "by chance");
        VERIFY_NEAR(ui.find<QDoubleSpinBox>("keep")->value(), 90, 1);
        ui.state().cutAt(cut + 1);
        QCOMPARE(*ui.state().threshold(), cut);

        ui.click("leaveRule");
        QCOMPARE(ui.text("ruleText"), "");
        QVERIFY(!ui.state().threshold());

        ui.trigger("openPlainDemo");
        ui.drop({scratch / "<b>gate.json"});
        VERIFY_CONTAINS(ui.text("bannerText"), "model");
        QCOMPARE(ui.text("ruleText"), "");
    }

    void cifarShowsTheReferenceFigures() {
        REQUIRE_REAL_DATA();
        WindowDriver ui;
        ui.drop({realData("cifar/cifar100")}, Role::Ood);
        ui.drop({realData("cifar/resnet20.th"), realData("cifar/cifar10-test")});
        QCOMPARE(ui.state().snapshot()->model->preprocessingOrigin, PreprocessingOrigin::Checked);
        ui.chooseScore("gen");
        QCOMPARE(ui.figure("auroc"), "88.6 %");
        VERIFY_NEAR(numberIn(ui.figure("tnr")), 43.3, 0.101);
        QCOMPARE(ui.figure("idKept"), "95.0 %");
        ui.showTab("Calibration");
        QCOMPARE(ui.tableRow("calibrationFigures", "ECE").value(0), "0.0532");
        QCOMPARE(ui.tableRow("calibrationFigures", "Accuracy").value(0), "91.73 %");
    }
};

OODSCOPE_TEST(OpeningTest)

} // namespace oodscope::test

#include "opening_test.moc"
