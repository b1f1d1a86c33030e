#include "tests/ui/window_driver.h"
#include "ui/common/wording.h"
#include "ui/compare/comparison_cache.h"

#include <QLabel>

namespace oodscope::test {

/// What is on screen stays on it, and agrees with what stands beside it.
class PlainReadingTest : public QObject {
    Q_OBJECT

private slots:
    void aShareAndTheComplementOfItsRestReadAlike() {
        for (int kept = 0; kept <= 2000; ++kept) {
            QCOMPARE(percentText(1 - (2000 - kept) / 2000.0), percentText(kept / 2000.0));
        }
    }

    void figuresOfTheFirstFewImagesAreNotShownAsThoseOfMany() {
        WindowDriver ui;
        ui.openDemo();
        Snapshot early = ui.snapshot();
        for (SetView& set : early.sets) {
            set.counts.scored = 2;
        }
        ComparisonCache cache([] {});
        cache.follow(std::make_shared<const Snapshot>(early), true);
        QTRY_VERIFY(!cache.of(0).empty());
        cache.follow(ui.state().snapshot(), true);
        QVERIFY(cache.of(0).empty());
        QTRY_VERIFY(!cache.of(0).empty());
    }

    void aFullHeaderFits1280() {
        WindowDriver ui;
        ui.openDemo();
        ui.state().aimFor(LeastCost{});
        ui.settle();
        auto* partial = ui.find<QLabel>("partial");
        const int height = partial->parentWidget()->height();
        partial->setText("Partial: 1,000,000\nof 1,200,000 images");
        partial->show();
        ui.settle();
        QCOMPARE(ui.window().width(), 1280);
        QCOMPARE(partial->parentWidget()->height(), height);
    }

    void aResetClearsTheWarnings() {
        WindowDriver ui;
        ui.openDemo();
        ui.state().warn("From the last class.");
        QVERIFY(ui.find<QWidget>("banner")->isVisible());
        ui.window().reset();
        ui.settle();
        QVERIFY(!ui.find<QWidget>("banner")->isVisible());
    }
};

OODSCOPE_TEST(PlainReadingTest)

} // namespace oodscope::test

#include "plain_reading_test.moc"
