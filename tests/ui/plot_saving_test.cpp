#include "tests/engine/formats/file_size_limit.h"
#include "tests/ui/window_driver.h"
#include "ui/plots/plot.h"

#include <QFileDialog>
#include <QMenu>
#include <QSignalSpy>
#include <QTabBar>

namespace oodscope::test {

class PlotSavingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> ui_;
    ScratchFolder folder_;

    static int countPixels(const QImage& image, const QRect& within, const QColor& colour) {
        int count = 0;
        for (int y = within.top(); y <= within.bottom(); ++y) {
            for (int x = within.left(); x <= within.right(); ++x) {
                count += image.pixel(x, y) == colour.rgb() ? 1 : 0;
            }
        }
        return count;
    }

    void checkSaves(Plot* plot) {
        const QImage before = plot->grab().toImage();
        const auto png = folder_ / (plot->objectName().toStdString() + ".png");
        const auto pdf = folder_ / (plot->objectName().toStdString() + ".pdf");
        plot->save(png, PlotFormat::Png);
        plot->save(pdf, PlotFormat::Pdf);
        const QImage image(png.c_str());
        QVERIFY(image.width() > 2160 && image.height() > 1320);
        const QRect middle(image.width() / 5, image.height() / 3, image.width() * 3 / 5, image.height() / 2);
        QVERIFY(countPixels(image, middle, image.pixelColor(0, 0)) < middle.width() * middle.height() - 5000);
        const QByteArray document = QByteArray::fromStdString(readFile(pdf));
        QVERIFY(document.startsWith("%PDF-") && document.trimmed().endsWith("%%EOF"));
        QVERIFY(document.contains("/FontFile"));
        ui_->settle();
        QCOMPARE(plot->grab().toImage().size(), before.size());
        QVERIFY(plot->findChild<QToolButton*>("savePlot")->isVisible());
    }

private slots:
    void initTestCase() {
        ui_ = std::make_unique<WindowDriver>();
        ui_->openDemo();
    }
    void cleanupTestCase() { ui_.reset(); }

    void everyPlotOnEveryTabSaves() {
        auto* tabs = ui_->find<QTabBar>("tabs");
        int saved = 0;
        for (int tab = 0; tab < tabs->count(); ++tab) {
            ui_->showTab(tabs->tabText(tab));
            for (QCustomPlot* widget : ui_->window().findChildren<QCustomPlot*>()) {
                auto* plot = dynamic_cast<Plot*>(widget);
                QVERIFY(plot != nullptr);
                if (plot->isVisible()) {
                    checkSaves(plot);
                    ++saved;
                }
            }
        }
        QVERIFY(saved >= 4);
    }

    void theKeyboardSavesAPlotWithItsLegend() {
        ui_->showTab("h / g");
        auto* plot = ui_->find<Plot>("scatter");
        auto* button = ui_->find<QToolButton>("savePlot", plot);
        QVERIFY((button->focusPolicy() & Qt::TabFocus) != 0);
        QTest::keyClick(button, Qt::Key_Space);
        auto* menu = plot->findChild<QMenu*>();
        QVERIFY(menu != nullptr && menu->isVisible());
        QTest::keyClick(menu, Qt::Key_Down);
        QTest::keyClick(menu, Qt::Key_Return);
        auto* dialog = ui_->window().findChild<QFileDialog*>();
        QVERIFY(dialog != nullptr);
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText((folder_ / "chosen").c_str());
        static_cast<QDialog*>(dialog)->accept();
        ui_->settle();

        // Dots are translucent, so only the legend has the pure colour.
        const QImage image((folder_ / "chosen.png").c_str());
        QVERIFY(!image.isNull());
        for (const Role role : {Role::Id, Role::Ood}) {
            QVERIFY(countPixels(image, {0, 0, image.width(), 240}, ui_->state().colourOf(ui_->set(role).id)) >
                    500);
        }
    }

    void aFailureIsReportedAndLeavesTheOldFile() {
        ui_->showTab("h / g");
        auto* plot = ui_->find<Plot>("scatter");
        const QSignalSpy warnings(&ui_->state(), &SharedState::warned);
        plot->save(folder_ / "missing/plot.png", PlotFormat::Png);
        writeFile(folder_ / "full/plot.pdf", "old");
        {
            const FileSizeLimit fullDisk(1000);
            plot->save(folder_ / "full/plot.pdf", PlotFormat::Pdf);
        }
        QCOMPARE(warnings.size(), 2);
        VERIFY_CONTAINS(warnings[0][0].toString(), "missing/plot.png");
        QCOMPARE(readFile(folder_ / "full/plot.pdf"), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder_ / "full"), {}), 1);
    }
};

OODSCOPE_TEST(PlotSavingTest)

} // namespace oodscope::test

#include "plot_saving_test.moc"
