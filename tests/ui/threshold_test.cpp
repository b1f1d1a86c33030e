#include "tests/ui/counting.h"
#include "tests/ui/window_driver.h"
#include "ui/browser/image_table_model.h"
#include "ui/common/figure.h"
#include "ui/common/wording.h"

#include <qcustomplot.h>

namespace oodscope::test {

class ThresholdTest : public QObject {
    Q_OBJECT

    static constexpr double roundedPercent = 0.0501;

    std::unique_ptr<WindowDriver> ui_;

    std::vector<double> idScores() { return scoresOf(ui_->snapshot(), ui_->set(Role::Id)); }
    double threshold() { return ui_->state().threshold().value(); }

    const SetView& namedOutliers() {
        const std::string name = ui_->find<QComboBox>("outlierSet")->currentText().toStdString();
        return *std::ranges::find(ui_->snapshot().sets, name, &SetView::name);
    }

    void checkScreenAgainstCounting() {
        const Snapshot& snapshot = ui_->snapshot();
        const auto id = idScores();
        const auto outliers = scoresOf(snapshot, namedOutliers());
        const double cut = threshold();
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 100 - percentBelow(id, cut), roundedPercent);
        VERIFY_NEAR(numberIn(ui_->figure("rejected")), percentBelow(outliers, cut), roundedPercent);
        VERIFY_NEAR(numberIn(ui_->figure("tnr")), percentBelow(outliers, cutAtTpr95(id)), roundedPercent);
        VERIFY_NEAR(numberIn(ui_->figure("auroc")), percentAuroc(id, outliers), roundedPercent);

        const auto flagged =
            imagesWhere(snapshot, [&](ImageRef image) { return scoreOf(snapshot, image) < cut; });
        const auto listed = ui_->listed();
        QCOMPARE(numberIn(ui_->figure("flagged")), static_cast<double>(flagged.size()));
        VERIFY_NEAR(numberIn(ui_->find<Figure>("flagged")->remark()),
                    percentBelow(id, cut) / 100 * listed.size(), 0.501);

        const QAbstractItemModel* model = ui_->find<QAbstractItemView>("grid")->model();
        for (int row = 0; row < model->rowCount(); ++row) {
            VERIFY_CONTAINS(model->index(row, ImageTableModel::Judgement).data().toString(),
                            scoreOf(snapshot, listed[row]) < cut ? "flagged" : "accepted");
        }
    }

private slots:
    void initTestCase() {
        ui_ = std::make_unique<WindowDriver>();
        ui_->openDemo();
    }
    void cleanupTestCase() { ui_.reset(); }
    void cleanup() {
        ui_->chooseScore("auto");
        ui_->state().keep(0.95);
    }

    void startsByKeeping95PercentAgainstTheHardestSet() {
        QCOMPARE(ui_->find<QDoubleSpinBox>("keep")->value(), 95.0);
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 95, 0.5);
        checkScreenAgainstCounting();
        for (const SetView& set : ui_->snapshot().sets) {
            if (set.role == Role::Ood) {
                QVERIFY(percentAuroc(idScores(), scoresOf(ui_->snapshot(), set)) >=
                        numberIn(ui_->figure("auroc")) - roundedPercent);
            }
        }
        QCOMPARE(ui_->text("partial"), "");
        QCOMPARE(ui_->text("headerHint"), "");
    }

    void figuresFollowTheSliderBeforeItIsReleased() {
        auto* slider = ui_->find<QSlider>("thresholdSlider");
        const QString tnr = ui_->figure("tnr");
        const int y = slider->height() / 2;
        QTest::mousePress(slider, Qt::LeftButton, {}, {slider->width() * 3 / 10, y});
        double kept = 101;
        for (const int tenths : {5, 7, 9}) {
            QTest::mouseMove(slider, {slider->width() * tenths / 10, y});
            QVERIFY(numberIn(ui_->figure("idKept")) < kept);
            kept = numberIn(ui_->figure("idKept"));
            VERIFY_NEAR(ui_->find<QDoubleSpinBox>("keep")->value(), kept, 0.101);
            checkScreenAgainstCounting();
        }
        QTest::mouseRelease(slider, Qt::LeftButton, {}, {slider->width() * 9 / 10, y});
        QCOMPARE(numberIn(ui_->figure("idKept")), kept);
        QCOMPARE(ui_->figure("tnr"), tnr);
    }

    void theHistogramsLineCanBeDragged() {
        auto* plot = ui_->find<QCustomPlot>("histogram");
        const QPoint line(qRound(plot->xAxis->coordToPixel(threshold())), plot->axisRect()->center().y());
        const int slider = ui_->find<QSlider>("thresholdSlider")->value();
        ui_->drag(plot, line, line + QPoint(30, 0));
        VERIFY_NEAR(plot->xAxis->coordToPixel(threshold()), line.x() + 30, 1);
        QVERIFY(ui_->find<QSlider>("thresholdSlider")->value() > slider);
        QCOMPARE(ui_->text("pickChip"), "");
        checkScreenAgainstCounting();
    }

    void theRocPointCanBeDragged() {
        auto* plot = ui_->find<QCustomPlot>("roc");
        const auto outliers = scoresOf(ui_->snapshot(), namedOutliers());
        const auto pointAt = [&](double cut) {
            return QPointF(plot->xAxis->coordToPixel(1 - percentBelow(outliers, cut) / 100),
                           plot->yAxis->coordToPixel(1 - percentBelow(idScores(), cut) / 100))
                .toPoint();
        };
        auto sorted = idScores();
        std::ranges::sort(sorted);
        ui_->drag(plot, pointAt(threshold()), pointAt(sorted[sorted.size() * 2 / 5]));
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 60, 1.5);
        checkScreenAgainstCounting();
    }

    void theKeyboardMovesIt() {
        for (const auto& [name, key] : {std::pair{"thresholdSlider", Qt::Key_Right},
                                        {"histogram", Qt::Key_Right},
                                        {"roc", Qt::Key_Left}}) {
            const double before = threshold();
            QTest::keyClick(ui_->find<QWidget>(name), key, Qt::ShiftModifier);
            QVERIFY2(threshold() > before, name);
        }
        auto* keep = ui_->find<QDoubleSpinBox>("keep");
        keep->selectAll();
        QTest::keyClicks(keep, "80");
        QTest::keyClick(keep, Qt::Key_Return);
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 80, 0.5);
        checkScreenAgainstCounting();
    }

    void snappingMakesRejectedEqualTnr() {
        ui_->state().keep(0.5);
        ui_->trigger("snap");
        QCOMPARE(threshold(), cutAtTpr95(idScores()));
        QCOMPARE(ui_->figure("rejected"), ui_->figure("tnr"));
    }

    void anotherScoreKeepsTheShareAndNotTheNumber() {
        auto sorted = idScores();
        std::ranges::sort(sorted);
        ui_->state().cutAt(sorted[sorted.size() * 3 / 10]);
        ui_->chooseScore("energy");
        QCOMPARE(ui_->state().score().id, "energy");
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 70, 0.5);
        checkScreenAgainstCounting();
    }

    void aCutThatKeepsEverythingSurvivesAChangeOfScore() {
        ui_->state().cutAt(std::ranges::min(idScores()) - 1);
        ui_->chooseScore("energy");
        QVERIFY(numberIn(ui_->figure("idKept")) > 99.5);
    }

    void logOddsAreShownAsProbabilities() {
        ui_->chooseScore("msp");
        VERIFY_NEAR(numberIn(ui_->text("threshold")), 1 / (1 + std::exp(-threshold())), 1e-4);
        const auto* axis = ui_->find<QCustomPlot>("histogram")->xAxis;
        QVERIFY(axis->tickVector().size() >= 2);
        for (int tick = 0; tick < axis->tickVector().size(); ++tick) {
            const QString label = axis->tickVectorLabels()[tick];
            const double rest = label.startsWith("1 − ") ? numberIn(label.mid(4)) : 1 - numberIn(label);
            VERIFY_NEAR(rest * (1 + std::exp(axis->tickVector()[tick])), 1, 0.01);
        }
        QCOMPARE(probabilityText(0), "0.5000");
        QCOMPARE(probabilityText(10), "0.999955");
        QCOMPARE(probabilityText(50), "1 − 1.9e-22");
    }

    void anotherOutlierSetCanBeChosen() {
        auto* chooser = ui_->find<QComboBox>("outlierSet");
        const QString hardest = chooser->currentText();
        ui_->choose("outlierSet", (chooser->currentIndex() + 1) % chooser->count());
        QVERIFY(chooser->currentText() != hardest);
        checkScreenAgainstCounting();
    }

    void anotherModelKeepsTheShareAndDisablesWhatItLacks() {
        ui_->chooseScore("deconf_h");
        auto sorted = idScores();
        std::ranges::sort(sorted);
        ui_->state().cutAt(sorted[sorted.size() / 5]);
        ui_->trigger("openPlainDemo");
        VERIFY_NEAR(numberIn(ui_->figure("idKept")), 80, 0.5);
        checkScreenAgainstCounting();

        const auto* scores = ui_->find<QComboBox>("score");
        const QModelIndex lacking = scores->model()->index(scores->findData("deconf_h"), 0);
        QVERIFY(!lacking.flags().testFlag(Qt::ItemIsEnabled));
        VERIFY_CONTAINS(lacking.data().toString(), "DeConf head");
    }
};

OODSCOPE_TEST(ThresholdTest)

} // namespace oodscope::test

#include "threshold_test.moc"
