#include "tests/ui/counting.h"
#include "tests/ui/window_driver.h"
#include "ui/browser/image_table_model.h"
#include "ui/inspector/picture_view.h"

#include <QAbstractItemModelTester>
#include <qcustomplot.h>

namespace oodscope::test {

class BrowsingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;

    const SetColumns& columnsOf(ImageRef image) { return *ui_->snapshot().find(image.set)->columns; }
    double score(ImageRef image) { return scoreOf(ui_->snapshot(), image); }

    void checkListed(const std::function<bool(ImageRef)>& meets) {
        const auto expected = imagesWhere(ui_->snapshot(), meets);
        QVERIFY(!expected.empty());
        QVERIFY(inSetOrder(ui_->listed()) == expected);
        QCOMPARE(numberIn(ui_->text("imageCount")), static_cast<double>(expected.size()));
    }

    void clickTile(int row) {
        auto* grid = ui_->find<QAbstractItemView>("grid");
        QTest::mouseClick(grid->viewport(), Qt::LeftButton, {},
                          grid->visualRect(grid->model()->index(row, 0)).center());
        ui_->settle();
    }

    static QPoint pixelIn(const QCustomPlot* plot, double x, double y) {
        return QPointF(plot->xAxis->coordToPixel(x), plot->yAxis->coordToPixel(y)).toPoint();
    }

private slots:
    void initTestCase() {
        ui_ = std::make_unique<WindowDriver>();
        ui_->openDemo();
    }
    void cleanupTestCase() { ui_.reset(); }
    void cleanup() {
        ui_->trigger("clearFilter");
        ui_->trigger("asGrid");
        ui_->showTab("Threshold");
    }

    void listsTheLeastFamiliarFirst() {
        checkListed([](ImageRef) { return true; });
        QVERIFY(std::ranges::is_sorted(ui_->listed(), {}, [this](ImageRef image) { return score(image); }));
    }

    void theFlaggedListFollowsTheThreshold() {
        const auto isFlagged = [this](ImageRef image) { return score(image) < ui_->state().threshold(); };
        ui_->click("showFlagged");
        checkListed(isFlagged);
        auto* slider = ui_->find<QSlider>("thresholdSlider");
        const std::size_t before = ui_->listed().size();
        ui_->drag(slider, slider->rect().center(),
                  slider->rect().center() + QPoint(slider->width() * 9 / 20, 0));
        QVERIFY(ui_->listed().size() > before);
        checkListed(isFlagged);
        ui_->click("showAccepted");
        checkListed(std::not_fn(isFlagged));
    }

    void aSetsNameFiltersToIt() {
        const SetId id = ui_->set(Role::Ood).id;
        const QString name = QString::fromStdString(ui_->set(Role::Ood).name);
        ui_->click("filter", ui_->find<QWidget>("set:" + name));
        checkListed([id](ImageRef image) { return image.set == id; });
        VERIFY_CONTAINS(ui_->text("setChip"), name);
        ui_->click("setChip");
        checkListed([](ImageRef) { return true; });
    }

    void theHistogramLeadsToItsImages() {
        auto* plot = ui_->find<QCustomPlot>("histogram");
        const double low = score(ui_->listed()[ui_->listed().size() / 20]);
        const QPoint from(pixelIn(plot, low, 0).x(), plot->axisRect()->center().y());
        QTest::mouseClick(plot, Qt::LeftButton, {}, from);
        ui_->settle();
        const Interval bin = ui_->state().filter().score.value();
        QVERIFY(bin.contains(plot->xAxis->pixelToCoord(from.x())));
        checkListed([&](ImageRef image) { return bin.contains(score(image)); });

        const QPoint to = from + QPoint(60, 0);
        ui_->drag(plot, from, to);
        const Interval brushed{plot->xAxis->pixelToCoord(from.x()), plot->xAxis->pixelToCoord(to.x())};
        checkListed([&](ImageRef image) { return brushed.contains(score(image)); });

        // The range meant something only for the old score.
        VERIFY_CONTAINS(ui_->text("pickChip"), "Score");
        ui_->chooseScore("energy");
        QCOMPARE(ui_->text("pickChip"), "");
        checkListed([](ImageRef) { return true; });
    }

    void theScatterLeadsToItsImages() {
        ui_->showTab("h / g");
        auto* plot = ui_->find<QCustomPlot>("scatter");
        const auto dotOf = [&](ImageRef image) {
            return pixelIn(plot, columnsOf(image).h[image.index], columnsOf(image).g[image.index]);
        };
        const QPoint dot = dotOf(ui_->listed()[ui_->listed().size() / 2]);
        QTest::mouseClick(plot, Qt::LeftButton, {}, dot);
        ui_->settle();
        QVERIFY((dotOf(ui_->state().selection().value()) - dot).manhattanLength() <= 2);

        const QRect box(dot - QPoint(30, 20), dot + QPoint(30, 20));
        ui_->drag(plot, box.topLeft(), box.bottomRight());
        const Interval h{plot->xAxis->pixelToCoord(box.left()), plot->xAxis->pixelToCoord(box.right())};
        const Interval g{plot->yAxis->pixelToCoord(box.bottom()), plot->yAxis->pixelToCoord(box.top())};
        checkListed([&](ImageRef image) {
            return h.contains(columnsOf(image).h[image.index]) && g.contains(columnsOf(image).g[image.index]);
        });
    }

    void theInspectorShowsTheClickedImage() {
        clickTile(2);
        const ImageRef image = ui_->listed()[2];
        const SetColumns& columns = columnsOf(image);
        QCOMPARE(ui_->text("imagePath").toStdString(),
                 ui_->snapshot().find(image.set)->images->paths[image.index]);
        VERIFY_CONTAINS(ui_->text("verdict"), "flagged");
        QVERIFY(!ui_->find<PictureView>("photo")->image().isNull());
        QCOMPARE(ui_->find<PictureView>("modelInput")->image().width(),
                 ui_->snapshot().model->preprocessing.size.width);

        const QString predicted =
            QString::fromStdString(ui_->snapshot().classNames->at(columns.predicted[image.index]));
        const QStringList top = ui_->tableRow("topClasses", predicted);
        const double h = columns.h[image.index];
        const double g = columns.g[image.index];
        VERIFY_NEAR(numberIn(top.value(0)), h, 1e-3);
        VERIFY_NEAR(numberIn(ui_->tableRow("imageFacts", "g").value(0)), g, 1e-3);
        VERIFY_NEAR(numberIn(top.value(1)), h / g, 0.006);
        VERIFY_NEAR(numberIn(top.value(2)), columns.confidence[image.index], 1e-3);
        VERIFY_NEAR(numberIn(ui_->tableRow("imageFacts", "Entropy").value(0)), columns.entropy[image.index],
                    1e-3);
        const QStringList active =
            ui_->tableRow("imageScores", QString::fromStdString(ui_->state().score().title));
        VERIFY_NEAR(numberIn(active.value(1)),
                    percentBelow(scoresOf(ui_->snapshot(), ui_->set(Role::Id)), score(image)), 0.0501);
        QCOMPARE(ui_->text("derivedNote"), "");
    }

    void arrowKeysWalkTheGrid() {
        clickTile(0);
        auto* grid = ui_->find<QAbstractItemView>("grid");
        QTest::keyClick(grid, Qt::Key_Right);
        QVERIFY(ui_->state().selection() == ui_->listed()[1]);
        QTest::keyClick(grid, Qt::Key_End);
        QVERIFY(ui_->state().selection() == ui_->listed().back());
        QVERIFY(grid->viewport()->rect().contains(grid->visualRect(grid->currentIndex())));
        QTest::keyClick(grid, Qt::Key_Home);
        QTRY_VERIFY(!grid->currentIndex().data(ImageTableModel::ThumbnailRole).value<QImage>().isNull());
    }

    void theTableSortsAndKeepsTheSelection() {
        clickTile(1);
        const ImageRef chosen = ui_->listed()[1];
        ui_->trigger("asTable");
        auto* table = ui_->find<QTableView>("table");
        const QAbstractItemModelTester tester(table->model());
        QHeaderView* header = table->horizontalHeader();
        const auto sortByEntropy = [&] {
            table->scrollTo(table->model()->index(0, ImageTableModel::Entropy));
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                              {header->sectionViewportPosition(ImageTableModel::Entropy) + 20, 8});
            ui_->settle();
        };
        const auto entropy = [this](ImageRef image) { return columnsOf(image).entropy[image.index]; };
        sortByEntropy();
        QVERIFY(std::ranges::is_sorted(ui_->listed(), std::less(), entropy));
        sortByEntropy();
        QVERIFY(std::ranges::is_sorted(ui_->listed(), std::greater(), entropy));
        QVERIFY(ui_->listed().at(table->selectionModel()->selectedRows().value(0).row()) == chosen);

        ui_->click("showAccepted");
        QVERIFY(!table->selectionModel()->hasSelection());
        QVERIFY(ui_->state().selection() == chosen);
    }

    void everyControlHasANameAndTheWindowFits720p() {
        QCOMPARE(ui_->window().size(), QSize(1280, 720));
        for (QWidget* widget : ui_->window().centralWidget()->findChildren<QWidget*>()) {
            const bool partOfAnother = qobject_cast<QAbstractSpinBox*>(widget->parentWidget()) != nullptr;
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && !partOfAnother) {
                QVERIFY2(!(widget->accessibleName() + widget->property("text").toString()).isEmpty(),
                         widget->metaObject()->className());
            }
        }
    }

    void plotsFollowTheTheme() {
        auto* plot = ui_->find<QWidget>("histogram");
        const auto lightness = [plot] {
            return plot->grab().toImage().pixelColor(1, plot->height() - 2).lightness();
        };
        ui_->trigger("themeDark");
        QVERIFY(lightness() < 64);
        ui_->trigger("themeLight");
        QVERIFY(lightness() > 192);
    }

    void derivedFactorsAreMarkedEverywhere() {
        ui_->trigger("openPlainDemo");
        clickTile(0);
        ui_->showTab("h / g");
        VERIFY_CONTAINS(ui_->text("derivedNote"), "derived");
        VERIFY_CONTAINS(ui_->text("decompositionNote"), "Derived");
        auto* plot = ui_->find<QCustomPlot>("scatter");
        VERIFY_CONTAINS(plot->xAxis->label(), "h (derived)");
        QCOMPARE(plot->yAxis->label(), "g (derived)");
        QCOMPARE(ui_->find<QTableView>("table")
                     ->model()
                     ->headerData(ImageTableModel::G, Qt::Horizontal)
                     .toString(),
                 "g (derived)");
        QTest::keyClick(plot, Qt::Key_Right);
        VERIFY_CONTAINS(ui_->text("pickChip"), "h (derived)");
    }
};

OODSCOPE_TEST(BrowsingTest)

} // namespace oodscope::test

#include "browsing_test.moc"
