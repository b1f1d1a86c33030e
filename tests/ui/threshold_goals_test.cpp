#include "tests/ui/counting.h"
#include "tests/ui/window_driver.h"
#include "ui/common/figure.h"
#include "ui/threshold/rate_table.h"

#include <qcustomplot.h>

namespace oodscope::test {

class ThresholdGoalsTest : public QObject {
    Q_OBJECT

    enum GoalRow { OnAverage, WithConfidence, Cap, Cost };
    static constexpr double roundedPercent = 0.0501;

    std::unique_ptr<WindowDriver> ui_;

    double threshold() { return ui_->state().threshold().value(); }
    bool isFlagged(ImageRef image) { return scoreOf(ui_->snapshot(), image) < threshold(); }

    std::vector<ImageRef> idImagesWhere(const std::function<bool(ImageRef)>& meets) {
        return imagesWhere(ui_->snapshot(), [&](ImageRef image) {
            return image.set == ui_->set(Role::Id).id && meets(image);
        });
    }

    double percentRightAmongAccepted() {
        const SetView& id = ui_->set(Role::Id);
        const auto right = idImagesWhere([&](ImageRef image) {
            return !isFlagged(image) && id.labelOf(image.index) == id.columns->predicted[image.index];
        });
        return 100.0 * right.size() / idImagesWhere([&](ImageRef image) { return !isFlagged(image); }).size();
    }

    void type(const QString& spinBox, const QString& number) {
        auto* box = ui_->find<QDoubleSpinBox>(spinBox);
        QVERIFY(box->isVisible());
        box->selectAll();
        QTest::keyClicks(box, number);
        QTest::keyClick(box, Qt::Key_Return);
        ui_->settle();
    }

    QString cell(const QString& table, int row, int column) {
        return ui_->find<RateTable>(table)->model()->index(row, column).data().toString();
    }

    void clickRow(QAbstractItemView* view, int row) {
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          view->visualRect(view->model()->index(row, 0)).center());
        ui_->settle();
    }

private slots:
    void initTestCase() {
        ui_ = std::make_unique<WindowDriver>();
        ui_->openDemo();
        QCOMPARE(ui_->text("trainingText"), "");
    }
    void cleanupTestCase() { ui_.reset(); }
    void cleanup() {
        ui_->chooseScore("auto");
        ui_->state().keep(0.95);
        ui_->state().setFilter({});
        ui_->click("view:Scores");
    }

    void confidenceKeepsMoreOrSaysHowManyImagesItNeeds() {
        ui_->choose("goal", WithConfidence);
        QCOMPARE(ui_->figure("idKept"), "96.2 %"); // SciPy: binom.cdf(38, 1000, 0.05) is the last under 0.05.
        type("goalShare", "99.9");
        VERIFY_CONTAINS(ui_->text("headerHint"), "at least 2995 ID images");
        QCOMPARE(ui_->figure("flagged"), "");
        QVERIFY(!ui_->find<QAction>("exportThreshold")->isEnabled());
        VERIFY_CONTAINS(ui_->find<QAction>("exportThreshold")->toolTip(), "2995");
    }

    void aCapHoldsAndFollowsAChangeOfScore() {
        ui_->click("view:Risk");
        ui_->choose("goal", Cap);
        type("goalError", "5");
        for (const char* score : {"msp", "gen"}) {
            ui_->chooseScore(score);
            QVERIFY(percentRightAmongAccepted() > 95 && percentRightAmongAccepted() < 99);
            VERIFY_NEAR(numberIn(ui_->figure("acceptedAccuracy")), percentRightAmongAccepted(),
                        roundedPercent);
        }
    }

    void theRiskPointCanBeDragged() {
        ui_->click("view:Risk");
        auto* plot = ui_->find<QCustomPlot>("risk");
        const QPoint target(qRound(plot->xAxis->coordToPixel(0.6)), plot->height() / 2);
        ui_->drag(plot, target + QPoint(50, 0), target);
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 60, 0.5);
        VERIFY_NEAR(numberIn(ui_->figure("acceptedAccuracy")), percentRightAmongAccepted(), roundedPercent);
        QCOMPARE(ui_->find<QComboBox>("goal")->currentIndex(), -1);
    }

    void theLeastCostIsReportedOnTheOtherHalf() {
        ui_->choose("goal", Cost);
        const double lenient = threshold();
        type("goalCost", "30");
        QVERIFY(threshold() > lenient);
        const auto isReported = [&](ImageRef image) {
            return !isInChoosingHalf(ui_->set(Role::Id).columns->content[image.index]);
        };
        const auto kept =
            idImagesWhere([&](ImageRef image) { return isReported(image) && !isFlagged(image); });
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 100.0 * kept.size() / idImagesWhere(isReported).size(),
                    roundedPercent);
        VERIFY_CONTAINS(ui_->find<Figure>("idKept")->remark(), "held out");
    }

    void aSetsRowLeadsToItsFlaggedImages() {
        ui_->click("view:Sets");
        QTRY_COMPARE(ui_->text("heldOutBasis"), "Held out: id, cross-validated; ood, all images");
        const std::string name = cell("setRates", 1, RateTable::Name).toStdString();
        const SetView& set = *std::ranges::find(ui_->snapshot().sets, name, &SetView::name);
        const auto flagged = imagesWhere(
            ui_->snapshot(), [&](ImageRef image) { return image.set == set.id && isFlagged(image); });
        QCOMPARE(numberIn(cell("setRates", 1, RateTable::Flagged)), double(flagged.size()));
        VERIFY_NEAR(numberIn(cell("setRates", 1, RateTable::ByChance)), 0.049 * set.counts.scored, 0.501);
        clickRow(ui_->find<RateTable>("setRates"), 1);
        QVERIFY(inSetOrder(ui_->listed()) == flagged);
    }

    void aClassRowLeadsToItsFlaggedImages() {
        ui_->click("view:Classes");
        ui_->state().keep(0.8);
        QVERIFY(numberIn(cell("classRates", 0, RateTable::Rate)) >
                numberIn(cell("classRates", 7, RateTable::Rate)));
        const std::string name = cell("classRates", 0, RateTable::Name).toStdString();
        const auto flagged = idImagesWhere([&](ImageRef image) {
            return ui_->snapshot().classNames->at(ui_->set(Role::Id).labelOf(image.index)) == name &&
                   isFlagged(image);
        });
        QCOMPARE(numberIn(cell("classRates", 0, RateTable::Flagged)), double(flagged.size()));
        clickRow(ui_->find<RateTable>("classRates"), 0);
        QVERIFY(inSetOrder(ui_->listed()) == flagged);
    }

    void theImagesBesideTheCutFollowIt() {
        ui_->click("view:Near cut");
        for (const double share : {0.9, 0.5}) {
            ui_->state().keep(share);
            const auto ranked = ui_->listed();
            const auto firstAccepted =
                std::ranges::find_if(ranked, [&](ImageRef image) { return !isFlagged(image); });
            clickRow(ui_->find<QAbstractItemView>("justAccepted"), 0);
            QVERIFY(ui_->state().selection() == *firstAccepted);
            clickRow(ui_->find<QAbstractItemView>("justFlagged"), 1);
            QVERIFY(ui_->state().selection() == *(firstAccepted - 2));
        }
    }

    void aTemperatureNeverMovesTheCutButAParameterDoes() {
        ui_->chooseScore("gen");
        ui_->state().keep(0.7);
        const double cut = threshold();
        ui_->state().cutAt(cut);
        ui_->state().session().chooseTemperature({.value = 3});
        ui_->settle();
        QVERIFY(ui_->state().setting().goal() == ThresholdGoal(FixedCut{cut}));
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 70, 0.2);

        ui_->state().session().chooseScoreSettings({.genGamma = 0.5});
        ui_->settle();
        QVERIFY(std::abs(threshold() - cut) > 0.1);
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 70, 0.3);
        ui_->state().session().chooseScoreSettings({});
    }

    void aPooledScoreCannotBeExported() {
        auto* button = ui_->find<QWidget>("exportThresholdButton");
        QVERIFY(button->isEnabled());
        ui_->chooseScore("rtl");
        QCOMPARE(ui_->state().score().id, "rtl");
        QVERIFY(!button->isEnabled());
        VERIFY_CONTAINS(button->toolTip(), "RTL");
    }

    void theListSaysWhenItsScoreIsNotYetShown() {
        ui_->state().session().pause();
        ui_->chooseScore("odin");
        QCOMPARE(ui_->find<QComboBox>("score")->currentData(), "odin");
        QCOMPARE(ui_->text("scoreStanding"), "Not ready: showing Auto");
        ui_->chooseScore("auto");
        ui_->state().session().resume();
        ui_->settle();
        QCOMPARE(ui_->text("scoreStanding"), "");
    }
};

OODSCOPE_TEST(ThresholdGoalsTest)

} // namespace oodscope::test

#include "threshold_goals_test.moc"
