#include "pipeline/demo_models.h"
#include "tests/ui/window_driver.h"
#include "ui/lab/lab_page.h"
#include "ui/lessons/lesson_player.h"
#include "ui/lessons/teaching_menu.h"

#include <QApplication>
#include <QSlider>
#include <QTabBar>
#include <QTextDocumentFragment>

using namespace oodscope;
using namespace oodscope::test;

class LessonsTest : public QObject {
    Q_OBJECT

    LessonPlayer* player() { return driver_->window().findChild<LessonPlayer*>(); }
    bool goesLive() {
        return QTest::qWaitFor([this] { return player() != nullptr && player()->isLive(); }, 60'000);
    }
    QString words() {
        return QTextDocumentFragment::fromHtml(driver_->text("lessonText"))
            .toPlainText()
            .replace(QChar::Nbsp, ' ');
    }

    /// What a view other than the lesson shows for it; empty when none does.
    QString shownElsewhere(const Quantity& quantity) {
        const QMap<std::string, QString> inLab{{"class", "answer"},
                                               {"confidence", "confidence"},
                                               {"h", "fact:quotient"},
                                               {"g", "fact:quotient"},
                                               {"uncertainty", "fact:doubt"}};
        if (inLab.contains(quantity.name)) {
            auto* card = driver_->find<QWidget>(quantity.isOfSecondModel ? "labModelB" : "labModelA");
            const int part = quantity.name == "g" ? 1 : 0;
            return driver_->text(inLab[quantity.name], card)
                .section(" at T", 0, 0)
                .section(" ÷ ", part, part);
        }
        const bool isOfShownOutliers = quantity.arguments == std::vector{driver_->state().outlierSet()->name};
        if (quantity.name == "kept" ||
            (isOfShownOutliers && QStringList{"rejected", "tnr", "auroc"}.contains(quantity.name.c_str()))) {
            return driver_->figure(quantity.name == "kept" ? "idKept" : quantity.name.c_str());
        }
        if (quantity.name == "ece" || quantity.name == "ece-floor") {
            const QStringList row = driver_->tableRow("calibrationFigures", "ECE");
            return row.value(row.size() - (quantity.name == "ece" ? 2 : 1), "no row");
        }
        return quantity.name == "threshold" ? driver_->text("threshold") : QString();
    }

    /// A widget that is shown before it has a parent flashes up as a window, and takes the keyboard.
    bool eventFilter(QObject* watched, QEvent* event) override {
        const auto* widget = qobject_cast<QWidget*>(watched);
        if (event->type() == QEvent::Show && widget != nullptr && widget->parent() == nullptr) {
            strayWindows_ << widget->metaObject()->className() + (" " + widget->objectName());
        }
        return false;
    }

    QStringList strayWindows_;
    std::optional<WindowDriver> driver_;

private slots:
    void init() {
        driver_.emplace();
        qApp->installEventFilter(this);
    }

    void cleanup() {
        qApp->removeEventFilter(this);
        driver_.reset();
        QCOMPARE(std::exchange(strayWindows_, {}).join(", "), "");
    }

    void everyClaimIsTrueOfTheNumbersShown_data() {
        QTest::addColumn<int>("number");
        QCOMPARE(builtInLessons().size(), 7);
        for (int number = 1; number <= 7; ++number) {
            QTest::addRow("%d", number) << number;
        }
    }

    void everyClaimIsTrueOfTheNumbersShown() {
        QFETCH(const int, number);
        driver_->trigger(QString("lesson:%1").arg(number));
        int compared = 0;
        for (bool isLast = false; !isLast;) {
            QVERIFY(goesLive());
            driver_->settle();
            const LessonStep& step = player()->step();
            const QString where = QString::fromStdString(step.title) + ": " + words();
            QVERIFY2(!step.claims.empty(), qPrintable(where));
            QVERIFY2(player()->failedClaims().isEmpty(),
                     qPrintable(player()->failedClaims().join("; ") + " in " + where));
            QVERIFY2(!words().contains(u'…') && !driver_->find<QWidget>("lessonDoubt")->isVisible(),
                     qPrintable(where));
            const auto* tabs = driver_->find<QTabBar>("tabs");
            QCOMPARE(tabs->tabData(tabs->currentIndex()).toString().toStdString(), step.setup.view);
            for (const auto& part : step.text) {
                const auto* quantity = std::get_if<Quantity>(&part);
                if (const QString elsewhere =
                        quantity != nullptr ? shownElsewhere(*quantity).replace(QChar::Nbsp, ' ') : QString();
                    !elsewhere.isEmpty()) {
                    QCOMPARE(player()->textOf(*quantity).replace(QChar::Nbsp, ' '), elsewhere);
                    VERIFY_CONTAINS(words(), elsewhere);
                    ++compared;
                }
            }
            isLast = driver_->text("lessonNext") == "Finish";
            driver_->click("lessonNext");
        }
        QVERIFY(compared >= 3);
        QVERIFY(player() == nullptr && driver_->find<QWidget>("sidebar")->isVisible());
        QVERIFY(driver_->snapshot().refusals.empty());
        QCOMPARE(driver_->window().size(), QSize(1280, 720));
    }

    void aTeachersLessonIsLiveAndStaysText() {
        driver_->window().startLesson(
            parseLesson("oodscope lesson 1\n## <i>One\nimage: held out/sneaker/00009.png\n"
                        "check: verdict = \"accepted\"\n\n<b>It is {verdict} &amp; so on.\n"
                        "## Two\nnoise: 90\n\nNow {verdict}.",
                        "mine"));
        QVERIFY(goesLive());
        QCOMPARE(words(), "<b>It is accepted &amp; so on.");
        driver_->find<QSlider>("knob:noise")->setValue(80);
        QTRY_COMPARE(words(), "<b>It is flagged &amp; so on.");
        QVERIFY(driver_->find<QWidget>("lessonDoubt")->isVisible());
        QTest::keyClick(&driver_->window(), Qt::Key_PageDown);
        QTRY_COMPARE(words(), "Now flagged.");
        QTest::keyClick(&driver_->window(), Qt::Key_PageUp);
        QTRY_COMPARE(words(), "<b>It is accepted &amp; so on.");
        QCOMPARE(driver_->find<QSlider>("knob:noise")->value(), 0);

        // The user's own work ends the lesson, and is not closed unasked.
        driver_->drop({demoFiles().model});
        QVERIFY(player() == nullptr);
        driver_->trigger("resetEverything");
        QCOMPARE(driver_->snapshot().model->path, demoFiles().model);
        driver_->click("closeOwnWork");
        QCOMPARE(demoModelOf(driver_->snapshot().model), DemoModel::DeConf);
    }

    void presentingEnlargesAndOneActionResets() {
        driver_->trigger("lesson:3");
        QVERIFY(goesLive());
        driver_->click("closeLesson");
        const int usualLine = driver_->find<QWidget>("labVerdict")->fontMetrics().height();
        const int usualWidth = driver_->find<QWidget>("threshold")->minimumWidth();
        driver_->trigger("present");
        QVERIFY(driver_->find<QWidget>("labVerdict")->fontMetrics().height() > usualLine);
        QVERIFY(driver_->window().isFullScreen() && !driver_->find<QWidget>("sidebar")->isVisible());
        driver_->trigger("present");
        QCOMPARE(driver_->find<QWidget>("labVerdict")->fontMetrics().height(), usualLine);
        QCOMPARE(driver_->find<QWidget>("threshold")->minimumWidth(), usualWidth);
        QVERIFY(driver_->find<QWidget>("sidebar")->isVisible());

        driver_->find<QSlider>("labGamma")->setValue(50);
        driver_->find<QSlider>("knob:blur")->setValue(50);
        driver_->state().keep(0.6);
        driver_->state().showSet(driver_->set(Role::Id).id);
        driver_->state().session().chooseTemperature({3});
        driver_->state().session().chooseBins(4);
        driver_->settle();
        QCOMPARE(driver_->snapshot().scoreSettings.genGamma, 0.5);
        driver_->trigger("resetEverything");
        const Snapshot& snapshot = driver_->snapshot();
        QCOMPARE(demoModelOf(snapshot.model), DemoModel::DeConf);
        QVERIFY(snapshot.activeScore == 0 && snapshot.scoreSettings == ScoreSettings() &&
                snapshot.temperature == Temperature());
        QVERIFY(snapshot.bins == Snapshot().bins && driver_->state().filter() == ImageFilter());
        QCOMPARE(numberIn(driver_->figure("idKept")), 95.1);
        QCOMPARE(driver_->find<QSlider>("knob:blur")->value(), 0);
        QVERIFY(driver_->find<QWidget>("histogramCard")->isVisible());
        QTest::keyClick(&driver_->window(), Qt::Key_8, Qt::ControlModifier);
        QVERIFY(driver_->find<LabPage>("labPage")->isVisible());
    }
};

OODSCOPE_TEST(LessonsTest)
#include "lessons_test.moc"
