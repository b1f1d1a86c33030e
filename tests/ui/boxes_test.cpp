#include "core/setup.h"
#include "pipeline/boxes/box_queries.h"
#include "tests/ui/window_driver.h"
#include "ui/boxes/box_wording.h"
#include "ui/common/card.h"
#include "ui/common/wording.h"
#include "ui/compare/compare_page.h"
#include "ui/compare/compare_state.h"

#include <QAbstractItemModelTester>
#include <QSlider>

using namespace oodscope;
using namespace oodscope::test;

namespace {

void openDetector(WindowDriver& user) {
    user.drop({fixture("detectors/detr"), fixture("detectors/images"), fixture("detectors/annotations.json")},
              Role::Id);
    user.settle();
}

BoxFigures figuresAt(WindowDriver& user, const BoxSettings& settings) {
    const BoxTablesPtr tables = boxTablesOf(user.state().snapshot());
    return studyBoxes(tables, tables->tables.at(0), settings).figures;
}

} // namespace

class BoxesWindowTest : public QObject {
    Q_OBJECT

private slots:
    void theSlidersMoveTheFigures() {
        WindowDriver user;
        openDetector(user);
        const BoxFigures usual = figuresAt(user, {});
        QTRY_COMPARE(user.figure("boxDEce"), fixedText(usual.own->dEce, 3));
        QTRY_VERIFY(!user.figure("boxAp").isEmpty());
        const QString ap = user.figure("boxAp");
        QTest::keyClick(user.find<QSlider>("boxScore"), Qt::Key_PageUp);
        for (int press = 0; press < 7; ++press) {
            QTest::keyClick(user.find<QSlider>("boxIou"), Qt::Key_PageUp);
        }
        user.choose("boxCalibrator", 2);
        const BoxSettings settings{0.35, 0.85, 10, CalibratorKind::Platt};
        const BoxFigures moved = figuresAt(user, settings);
        QVERIFY(moved.counts.matched < usual.counts.matched);
        QTRY_COMPARE(user.figure("boxDEce"), fixedText(moved.calibrated->dEce, 3));
        QCOMPARE(user.figure("boxPrecision"), percentText(moved.own->precision));
        QCOMPARE(user.figure("boxRecall"), percentText(*moved.counts.recall()));
        QCOMPARE(user.figure("boxAp"), ap);
        QTRY_COMPARE(user.snapshot().setup->boxes, settings);

        user.find<QSlider>("boxScore")->setValue(100);
        QTRY_COMPARE(user.figure("boxesKept"), "0");
        QCOMPARE(user.figure("boxDEce"), "");
        user.state().select(ImageRef{user.set(Role::Id).id, 5});
        QTRY_COMPARE(user.find<Card>("boxDetailsCard")->hint(), "No box in this image reaches the score.");
    }

    void aBinLeadsToItsBoxesAndABoxToItsImage() {
        WindowDriver user;
        openDetector(user);
        auto* gallery = user.find<QAbstractItemView>("boxGallery");
        const QAbstractItemModelTester tester(gallery->model());
        user.showTab("Calibration");
        const BoxFigures figures = figuresAt(user, {});
        QTRY_COMPARE(user.tableRow("boxMethods", "Baseline").value(1), fixedText(figures.own->dEce, 3));
        auto* plot = user.find<QWidget>("boxReliability");
        for (int bin = 9; bin >= 3; --bin) {
            QTest::keyClick(plot, Qt::Key_Left);
            QCOMPARE(static_cast<std::size_t>(gallery->model()->columnCount()), figures.own->bins[bin].count);
        }
        user.click("boxPick");
        user.click("list-false");
        QCOMPARE(static_cast<std::size_t>(gallery->model()->columnCount()), figures.counts.mistaken);
        gallery->setCurrentIndex(gallery->model()->index(0, 3));
        QTest::keyClick(gallery, Qt::Key_Return);
        QCOMPARE(user.text("boxOutcome"), outcomeText(BoxOutcome::False));
        const QString path = shown(user.set(Role::Id).images->paths[user.state().selection()->index]);
        QCOMPARE(user.text("boxImagePath"), path);
        QVERIFY(gallery->currentIndex().data().toString().endsWith(path));
        QVERIFY(numberIn(user.tableRow("boxFacts", "Uncertainty u").value(0)) > 0);

        user.showTab("Calibration");
        user.find<ComparePage>("comparePage")->compareState().second().open(fixture("detectors/detr"));
        QTRY_COMPARE_WITH_TIMEOUT(user.tableRow("boxMethods", shown(user.snapshot().model->name)).value(1),
                                  fixedText(figures.own->dEce, 3), 20000);
        QVERIFY(user.tableRow("boxMethods", "Baseline").empty());
        QVERIFY(!user.tableRow("boxMethods", "A: " + shown(user.snapshot().model->name)).empty());
    }

    void aResultsFileNeedsNoModelAndNoImages() {
        WindowDriver user;
        user.drop({fixture("detectors/coco-results.json")});
        user.settle();
        VERIFY_CONTAINS(user.find<Card>("boxHintCard")->hint(), "Drop the COCO annotations");
        user.drop({fixture("detectors/coco.json")});
        user.settle();
        QTRY_COMPARE(user.figure("boxDEce"), fixedText(figuresAt(user, {}).own->dEce, 3));
        user.click("boxNextImage");
        QCOMPARE(user.text("boxImagePath"), "1.jpg");
        for (const char* tab :
             {"Images", "Threshold", "Calibration", "Compare", "Audit", "Map", "Lab", "Shift"}) {
            user.showTab(tab);
        }
        user.trigger("openDemo");
        user.settle();
        user.showTab("Calibration");
        QVERIFY(!user.snapshot().boxes && user.find<QWidget>("reliability")->isVisible());
    }

    void theOtherViewsTakeADetector() {
        WindowDriver user;
        openDetector(user);
        user.state().session().addStandIn(StandIn{});
        user.settle();
        user.state().select(ImageRef{user.set(Role::Ood).id, 0});
        for (const char* tab : {"Threshold", "Compare", "Audit", "Map", "Lab", "Images"}) {
            user.showTab(tab);
            user.settle();
        }
        QVERIFY(user.set(Role::Ood).detection);
        QTRY_VERIFY(user.find<QWidget>("inspectedBoxes")->isVisible());
        user.showTab("Shift");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("shiftSummary").contains("D-ECE goes from"), 20000);
    }
};

OODSCOPE_TEST(BoxesWindowTest)

#include "boxes_test.moc"
