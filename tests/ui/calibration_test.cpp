#include "tests/ui/counting.h"
#include "tests/ui/window_driver.h"
#include "ui/calibration/confusion_plot.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QSlider>

namespace oodscope::test {

class CalibrationViewTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

    const SetView& set() { return ui_->set(Role::Id); }
    double shown(const QString& figure, int column) {
        return numberIn(ui_->tableRow("calibrationFigures", figure).value(column));
    }

    /// From the logits, by the definition.
    double probability(std::size_t index, std::int32_t of, double temperature) {
        const auto logits = ui_->snapshot().outputsOf(set(), index).logits;
        double sum = 0;
        for (const double logit : logits) {
            sum += std::exp((logit - logits[of]) / temperature);
        }
        return 1 / sum;
    }
    double confidence(std::size_t index, double temperature) {
        return probability(index, set().columns->predicted[index], temperature);
    }
    double ece(int bins, double temperature) {
        std::vector<double> gaps(bins);
        for (std::size_t index = 0; index < set().images->size(); ++index) {
            const double claimed = confidence(index, temperature);
            gaps.at(static_cast<std::size_t>(std::ceil(claimed * bins)) - 1) +=
                (set().labelOf(index) == set().columns->predicted[index] ? 1 : 0) - claimed;
        }
        double total = 0;
        for (const double gap : gaps) {
            total += std::abs(gap) / set().images->size();
        }
        return total;
    }
    double nll(double temperature) {
        double total = 0;
        for (std::size_t index = 0; index < set().images->size(); ++index) {
            total -= std::log(probability(index, set().labelOf(index), temperature)) / set().images->size();
        }
        return total;
    }

    void clickAt(QCustomPlot* plot, double x, double y) {
        QTest::mouseClick(plot, Qt::LeftButton, {},
                          QPointF(plot->xAxis->coordToPixel(x), plot->yAxis->coordToPixel(y)).toPoint());
        ui_->settle();
    }
    void checkListed(const std::function<bool(std::size_t)>& meets) {
        const auto expected = imagesWhere(
            ui_->snapshot(), [&](ImageRef image) { return image.set == set().id && meets(image.index); });
        QVERIFY(!expected.empty());
        QVERIFY(inSetOrder(ui_->listed()) == expected);
    }
    bool isCell(std::size_t index, int label, int predicted) {
        return set().labelOf(index) == label && set().columns->predicted[index] == predicted;
    }

private slots:
    void initTestCase() {
        ui_ = std::make_unique<WindowDriver>();
        ui_->openDemo();
        ui_->showTab("Calibration");
    }
    void cleanupTestCase() { ui_.reset(); }
    void cleanup() {
        ui_->trigger("clearFilter");
        ui_->click("showReliability");
        ui_->find<QComboBox>("binning")->setCurrentIndex(0);
        ui_->click("resetTemperature");
        QTRY_COMPARE(ui_->snapshot().temperature, Temperature());
        ui_->settle();
    }

    void matchesCountingAndLeadsToTheImagesOfABin() {
        ui_->find<QSlider>("bins")->setValue(10);
        ui_->find<QDoubleSpinBox>("temperature")->setValue(2);
        ui_->settle();
        VERIFY_NEAR(shown("ECE", 0), ece(10, 1), 5.1e-5);
        VERIFY_NEAR(shown("ECE", 2), ece(10, 2), 5.1e-5);
        VERIFY_NEAR(shown("NLL", 2), nll(2), 5.1e-5);
        QTRY_COMPARE(ui_->snapshot().bins, 10);
        QTRY_COMPARE(ui_->snapshot().temperature.value, 2.0);

        clickAt(ui_->find<QCustomPlot>("reliability"), 0.85, 0.5);
        checkListed(
            [&](std::size_t index) { return confidence(index, 2) > 0.8 && confidence(index, 2) <= 0.9; });
        QCOMPARE(ui_->text("pickChip"), "Confidence 0.8000 to 0.9000 at T = 2.000");
    }

    void arrowKeysWalkEqualCountBins() {
        ui_->find<QSlider>("bins")->setValue(10);
        ui_->choose("binning", 1);
        std::vector<double> sorted;
        sorted.reserve(set().images->size());
        for (std::size_t index = 0; index < set().images->size(); ++index) {
            sorted.push_back(confidence(index, 1));
        }
        std::ranges::sort(sorted);
        for (int press = 0; press < 2; ++press) {
            QTest::keyClick(ui_->find<QWidget>("reliability"), Qt::Key_Left);
        }
        ui_->settle();
        checkListed([&](std::size_t index) {
            return confidence(index, 1) > sorted[799] && confidence(index, 1) <= sorted[899];
        });
    }

    void fitsATemperatureAndSaysThatItIsCrossFitted() {
        const auto threshold = ui_->state().threshold();
        ui_->click("fitTemperature");
        QTRY_VERIFY(ui_->snapshot().temperature.isFitted);
        ui_->settle();
        const double fitted = ui_->snapshot().temperature.value;
        QVERIFY(nll(fitted) < std::min(nll(fitted * 1.01), nll(fitted * 0.99)));
        VERIFY_NEAR(ui_->find<QDoubleSpinBox>("temperature")->value(), fitted, 5.1e-4);
        QVERIFY(shown("NLL", 2) > nll(fitted) + 5e-5);
        VERIFY_CONTAINS(ui_->text("calibrationNotes"), "Cross-fitted");
        QCOMPARE(ui_->state().threshold(), threshold);

        QTest::keyClick(ui_->find<QSlider>("temperatureSlider"), Qt::Key_Right);
        ui_->settle();
        QVERIFY(!ui_->text("calibrationNotes").contains("Cross-fitted"));
    }

    void aDragShowsItsFiguresButSparesTheSession() {
        auto* slider = ui_->find<QSlider>("temperatureSlider");
        const std::uint64_t revision = ui_->snapshot().revision;
        slider->setSliderDown(true);
        for (int position = 0; position <= 100; ++position) {
            slider->setSliderPosition(position);
        }
        QTest::qWait(300);
        ui_->settle();
        VERIFY_NEAR(shown("NLL", 2), nll(4.472), 5.1e-5);
        QCOMPARE(ui_->snapshot().revision, revision);
        slider->setSliderDown(false);
        QTRY_COMPARE(ui_->snapshot().temperature.value, 4.472);
    }

    void aCellLeadsToItsImages() {
        ui_->click("showConfusion");
        auto* plot = ui_->find<ConfusionPlot>("confusion");
        QCOMPARE(plot->classes().size(), ui_->snapshot().classNames->size());
        QCOMPARE(plot->remark(), "");
        std::size_t mistake = 0;
        while (set().labelOf(mistake) == set().columns->predicted.at(mistake)) {
            ++mistake;
        }
        const int label = set().labelOf(mistake);
        const int predicted = set().columns->predicted[mistake];
        clickAt(plot, predicted, label);
        checkListed([&](std::size_t index) { return isCell(index, label, predicted); });
        const auto& names = *ui_->snapshot().classNames;
        QCOMPARE(ui_->text("pickChip").toStdString(), names[label] + ", predicted " + names[predicted]);
        for (int step = 0; step < std::abs(predicted - label); ++step) {
            QTest::keyClick(plot, predicted > label ? Qt::Key_Down : Qt::Key_Up);
        }
        ui_->settle();
        checkListed([&](std::size_t index) { return isCell(index, predicted, predicted); });
    }

    void withNoRoomForAllClassesItSaysWhichItShows() {
        ui_->click("showConfusion");
        auto* plot = ui_->find<ConfusionPlot>("confusion");
        plot->setMaximumHeight(130);
        ui_->settle();
        const std::vector<std::int32_t> classes = plot->classes();
        const QString remark = plot->remark();
        plot->setMaximumHeight(QWIDGETSIZE_MAX);
        int all = 0;
        int held = 0;
        for (std::size_t index = 0; index < set().images->size(); ++index) {
            const int label = set().labelOf(index);
            if (const int predicted = set().columns->predicted[index]; predicted != label) {
                ++all;
                held += static_cast<int>(std::ranges::count(classes, label) *
                                         std::ranges::count(classes, predicted));
            }
        }
        QCOMPARE(remark, QString("%1 most confused of 8 classes: %2 of %3 mistakes")
                             .arg(classes.size())
                             .arg(held)
                             .arg(all));
    }
};

OODSCOPE_TEST(CalibrationViewTest)

} // namespace oodscope::test

#include "calibration_test.moc"
