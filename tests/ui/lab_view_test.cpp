#include "tests/ui/window_driver.h"
#include "ui/common/card.h"
#include "ui/common/pictures.h"
#include "ui/lab/class_bars.h"
#include "ui/lab/lab_canvas.h"
#include "ui/lab/lab_page.h"
#include "ui/lab/lab_state.h"
#include "ui/shift/shift_page.h"
#include "ui/state/readings.h"

#include <QApplication>
#include <QClipboard>
#include <QSignalSpy>
#include <QSlider>
#include <QTabBar>

using namespace oodscope;
using namespace oodscope::test;

class LabViewTest : public QObject {
    Q_OBJECT

    LabState& lab() { return driver_->find<LabPage>("labPage")->lab(); }
    QString shownBy(const char* card, const QString& label) {
        return driver_->text(label, driver_->find<QWidget>(card));
    }
    QSlider* slider(const QString& key) { return driver_->find<QSlider>("knob:" + key); }
    LabCanvas* canvas() { return driver_->find<LabCanvas>("labCanvas"); }
    bool rests() {
        return QTest::qWaitFor([this] { return lab().isSettled() && !lab().runner().isBusy(); }, 30'000);
    }

    std::optional<WindowDriver> driver_;

private slots:
    void initTestCase() {
        driver_.emplace();
        driver_->openDemo();
    }

    void cleanupTestCase() { driver_.reset(); }

    void allTabsFit() {
        const auto* tabs = driver_->find<QTabBar>("tabs");
        QCOMPARE(tabs->count(), 9);
        QVERIFY(tabs->tabRect(8).right() < tabs->width());
        for (const Qt::Key tab : {Qt::Key_9, Qt::Key_8}) {
            QTest::keyClick(&driver_->window(), tab, Qt::ControlModifier);
            QCoreApplication::processEvents();
            QCOMPARE(driver_->window().size(), QSize(1280, 720));
        }
    }

    void anImageFromTheGridReadsAsItWasScored() {
        driver_->click("labGrid");
        auto* grid = driver_->find<QAbstractItemView>("grid");
        QVERIFY(grid->isVisible() && !slider("blur")->isVisible());
        QTest::mouseClick(grid->viewport(), Qt::LeftButton, {},
                          grid->visualRect(grid->model()->index(1, 0)).center());
        driver_->click("labGrid");
        QVERIFY(rests());
        const ImageRef image = driver_->listed()[1];
        const SetColumns& columns = *driver_->snapshot().find(image.set)->columns;
        VERIFY_NEAR(numberIn(shownBy("labModelA", "confidence")), 100 * columns.confidence[image.index],
                    0.051);
        VERIFY_NEAR(numberIn(shownBy("labModelA", "fact:score")), columns.scores[0][image.index], 0.0051);
        VERIFY_NEAR(numberIn(shownBy("labModelA", "fact:quotient")), columns.h[image.index], 1e-4);
        VERIFY_NEAR(numberIn(shownBy("labModelA", "fact:quotient").section(" ÷ ", 1)), columns.g[image.index],
                    1e-5);
        VERIFY_NEAR(numberIn(shownBy("labModelA", "fact:entropy")), columns.entropy[image.index], 1e-3);
        QCOMPARE(driver_->find<ClassBars>("classBars")->bars().front().name, shownBy("labModelA", "answer"));
        QCOMPARE(shownBy("labModelA", "labVerdict"), verdictText(Verdict::Flagged));
        driver_->state().cutAt(columns.scores[0][image.index] - 1);
        QCOMPARE(shownBy("labModelA", "labVerdict"), verdictText(Verdict::Accepted));
        driver_->state().keep(0.95);
    }

    void eachSliderChangesTheImageAndIsTraced() {
        const QImage original = canvas()->image();
        for (const KnobInfo& knob : knobs) {
            QTest::keyClick(slider(QString::fromUtf8(knob.key)), Qt::Key_End);
            QVERIFY(rests());
            QVERIFY(canvas()->image() != original);
            const LabTrace& trace = lab().runner().trace().values;
            QVERIFY(trace.knob == knob.knob && trace.positions.front() == knob.least &&
                    trace.positions.back() == knob.most);
            driver_->click("labUndo");
            QVERIFY(rests());
            QCOMPARE(canvas()->image(), original);
        }
    }

    void aPushMovesTheScoreItsWay() {
        std::vector<double> scores;
        scores.reserve(3);
        for (const int push : {-3, 0, 3}) {
            slider("push")->setValue(push);
            QVERIFY(rests());
            scores.push_back(numberIn(shownBy("labModelA", "fact:score")));
        }
        QVERIFY(scores[0] < scores[1] && scores[1] < scores[2]);
        driver_->click("labSaliency");
        QVERIFY(rests() && canvas()->showsSaliency());
        driver_->click("labSaliency");
        QVERIFY(!canvas()->showsSaliency());
    }

    void aFastDragBuildsNoQueueAndEndsOnItsLastPosition() {
        const QSignalSpy answers(&lab().runner(), &LabRunner::answered);
        for (int degrees = -180; degrees <= 45; ++degrees) {
            slider("rotate")->setValue(degrees);
        }
        QVERIFY(rests());
        QVERIFY(answers.size() <= 4);
        const SnapshotPtr snapshot = driver_->state().snapshot();
        const LabReading expected = readLab(snapshot, lab().scene(), pushDirection(*snapshot, lab().scene()));
        QCOMPARE(canvas()->image(), toImage(expected.picture));
        driver_->click("labUndo");
    }

    void itTakesTheClipboardAndADrawing() {
        QApplication::clipboard()->clear();
        const QSignalSpy warnings(&driver_->state(), &SharedState::warned);
        driver_->click("labPaste");
        QCOMPARE(warnings.size(), 1);
        QImage clear(41, 41, QImage::Format_ARGB32);
        clear.fill(Qt::transparent);
        QApplication::clipboard()->setImage(clear);
        driver_->click("labPaste");
        QVERIFY(rests());
        QCOMPARE(canvas()->image().pixelColor(5, 5), QColor(Qt::white));

        driver_->click("labDraw");
        const QPoint centre = canvas()->rect().center();
        driver_->drag(canvas(), centre - QPoint(0, 40), centre + QPoint(0, 40));
        QVERIFY(rests());
        QVERIFY(canvas()->image().pixelColor(14, 14).value() > 200);
        QCOMPARE(canvas()->image().pixelColor(5, 14), QColor(Qt::black));
        driver_->click("labNoise");
        QVERIFY(!driver_->find<QWidget>("labWipe")->isVisible());
    }

    void aSecondModelHasItsOwnScoreAndThreshold() {
        driver_->trigger("labSecond:evidential");
        driver_->chooseScore("deconf_h");
        QVERIFY(rests());
        const Snapshot& second = *lab().models().second().snapshot();
        QCOMPARE(second.scores[second.activeScore].id, "evidential");
        QCOMPARE(lab().models().thresholdOf(1, second), chooseCut(second, KeepShare{0.95}).value());
        VERIFY_NEAR(numberIn(shownBy("labModelB", "fact:score")), *lab().reading(1)->score, 1e-3);
        QCOMPARE(lab().runner().trace().values.readings.size(), 2);
        driver_->click("labCloseSecond");
        QVERIFY(rests() && !driver_->find<QWidget>("labModelB")->isVisible());
    }

    void itAnswersWhileImagesWait() {
        Session& session = driver_->state().session();
        session.pause();
        driver_->trigger("demo:plain");
        slider("blur")->setValue(30);
        QVERIFY(rests());
        QCOMPARE(totalCounts(driver_->snapshot()).scored, 0);
        QCOMPARE(shownBy("labModelA", "labVerdict"), "no verdict");
        QVERIFY(numberIn(shownBy("labModelA", "confidence")) > 12);
        session.resume();
        driver_->settle();
        QVERIFY(rests() && shownBy("labModelA", "labVerdict") != "no verdict");
    }

    void theShiftViewFollowsTheThresholdAndSaysWhatIsMissing() {
        const ScratchFolder folder;
        copyImages(driver_->set(Role::Id).images->root, folder / "mine", 4);
        driver_->drop({folder / "mine"}, Role::Audit);
        driver_->find<QTabBar>("tabs")->setCurrentIndex(8);
        const auto* page = driver_->find<ShiftPage>("shiftPage");
        QTRY_VERIFY_WITH_TIMEOUT(page->findings(), 30'000);
        VERIFY_CONTAINS(driver_->text("shiftProgress"), "Partial");
        QVERIFY(driver_->find<Card>("shift-accuracyCard")->hint().isEmpty());
        VERIFY_CONTAINS(driver_->text("shiftSummary"), "The model claims");

        driver_->choose("shiftSet", 1);
        QTRY_COMPARE_WITH_TIMEOUT(driver_->text("shiftProgress"), "4 images", 30'000);
        VERIFY_CONTAINS(driver_->find<Card>("shift-accuracyCard")->hint(), "needs labels");
        for (const auto& [cut, rejected] : {std::pair{-1e9, 0.0}, {1e9, 1.0}}) {
            driver_->state().cutAt(cut);
            QCOMPARE(page->findings()->mean[5].rejected, rejected);
        }
    }
};

OODSCOPE_TEST(LabViewTest)
#include "lab_view_test.moc"
