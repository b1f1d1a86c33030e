#include "tests/ui/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>

namespace oodscope::test {

namespace fs = std::filesystem;

class OwnFilesTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    std::vector<fs::path> classes_;

private slots:
    void initTestCase() {
        classes_.assign(fs::directory_iterator(demoFiles().id), {});
        std::ranges::sort(classes_);
        for (std::size_t index = 0; index < classes_.size(); ++index) {
            copyImages(classes_[index],
                       folder_ / "shifted" / classes_[(index + 1) % classes_.size()].filename(), 12);
        }
        copyImages(classes_[0], folder_ / "data/train", 30);
        copyImages(classes_[1], folder_ / "data/val", 30);
        copyImages(classes_[2], folder_ / "data/test/cam1", 5);
        copyImages(demoFiles().outliers, folder_ / "data/test/cam2", 7);
    }

    void oneDropOpensADatasetItsLabelsAndSingleImages() {
        std::string table;
        for (const fs::path& file : fs::directory_iterator(folder_ / "data/val")) {
            table += "val/" + file.stem().string() + "\t" + classes_[1].filename().string() + "\n";
        }
        writeFile(folder_ / "labels.tsv", table);
        Paths paths(fs::directory_iterator(classes_[3]), {});
        paths.resize(3);
        paths.insert(paths.end(), {folder_ / "labels.tsv", folder_ / "data", demoFiles().model});
        WindowDriver ui;
        ui.drop(paths);
        QStringList sets;
        for (const SetView& set : ui.snapshot().sets) {
            sets << QString::fromStdString(set.name + ":" + std::string(nameOf(set.role)));
        }
        QCOMPARE(sets.join(' '), "train:fit val:id test:audit 3 files:audit");
        VERIFY_CONTAINS(ui.text("bannerText"), "train as fit");
        VERIFY_CONTAINS(ui.text("trainingText"), "val");
        QCOMPARE(ui.set(Role::Id).calibration->count, 30U);
        QCOMPARE(ui.text("overlapsText"), "");
        ui.trigger("resetLabels");
        QVERIFY(!ui.set(Role::Id).calibration);

        ui.trigger("folders:test");
        auto* folders = ui.find<QAbstractItemView>("folders");
        QCOMPARE(folders->model()->index(1, 1).data().toString(), "7");
        folders->setCurrentIndex(folders->model()->index(1, 0));
        ui.settle();
        QCOMPARE(ui.listed().size(), 7U);
    }

    void aMappingIsShownBeforeItIsUsed() {
        WindowDriver ui;
        ui.drop({demoFiles().model, folder_ / "shifted"});
        VERIFY_CONTAINS(ui.text("labelOfferText"), "other classes");
        ui.click("reviewMapping");
        const QAbstractItemModel* mapping = ui.find<QAbstractItemView>("mapping")->model();
        QCOMPARE(mapping->index(1, 1).data().toString().toStdString(), classes_[0].filename().string());
        QVERIFY(ui.set(Role::Audit).calibration->accuracy < 0.2);
        ui.click("acceptMapping");
        QVERIFY(ui.set(Role::Audit).calibration->accuracy > 0.7);
        QCOMPARE(ui.text("labelOfferText"), "");
        ui.trigger("resetLabels");
        ui.click("declineMapping");
        QCOMPARE(ui.text("labelOfferText"), "");
        QVERIFY(ui.set(Role::Audit).calibration->accuracy < 0.2);
    }

    void sharedImagesGetABarForAsLongAsTheyAreShared() {
        WindowDriver ui;
        ui.drop({demoFiles().model, classes_[0]}, Role::Id);
        ui.drop({folder_ / "data/train"});
        VERIFY_CONTAINS(ui.text("overlapsText"), "30 images of train (fit)");
        ui.state().session().removeSet(ui.set(Role::Fit).id);
        ui.settle();
        QCOMPARE(ui.text("overlapsText"), "");
    }

    void problemsAreFilteredAndCopied() {
        copyImages(classes_[0], folder_ / "messy", 2);
        for (const char* name : {"=a.png", "b.jpg", "notes.md"}) {
            writeFile(folder_ / "messy" / name, "");
        }
        WindowDriver ui;
        ui.drop({demoFiles().model, folder_ / "messy"});
        QTest::keyClick(&ui.window(), Qt::Key_M, Qt::ControlModifier | Qt::ShiftModifier);
        ui.settle();
        QCOMPARE(ui.text("problemsCount"), "3 files");
        ui.choose("problemsOutcome", 1);
        QCOMPARE(ui.text("problemsCount"), "2 of 3 files");
        QTest::keyClicks(ui.find<QLineEdit>("problemsSearch"), "PNG");
        ui.settle();
        ui.click("copyProblems");
        const QStringList lines = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 2);
        VERIFY_CONTAINS(lines[1], "failed\tmessy\t'=a.png\t");
        ui.trigger("closeAll");
        QCOMPARE(ui.text("problemsCount"), "");
    }
};

OODSCOPE_TEST(OwnFilesTest)

} // namespace oodscope::test

#include "own_files_test.moc"
