#include "tests/ui/window_driver.h"

#include <QApplication>

namespace oodscope::test {

class KeyboardTest : public QObject {
    Q_OBJECT

    static void press(WindowDriver& ui, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        ui.settle();
    }

    /// The controls that one round of Tab visits.
    static QWidgetList roundOf(Qt::Key key) {
        QWidgetList stops;
        while (!stops.contains(QApplication::focusWidget())) {
            stops << QApplication::focusWidget();
            QTest::keyClick(stops.back(), key);
        }
        return stops;
    }

private slots:
    void tabVisitsThePanelsInReadingOrderBothWays() {
        WindowDriver ui;
        press(ui, Qt::Key_Return);
        QVERIFY(ui.snapshot().model);
        QCOMPARE(QApplication::focusWidget()->objectName(), "tabs");
        ui.state().warn("A bar comes first.");
        ui.find<QWidget>("dismiss", ui.find<QWidget>("banner"))->setFocus();

        QWidgetList stops = roundOf(Qt::Key_Tab);
        QStringList panels;
        const QStringList expected{"banner",    "score", "keep",      "modelPanel",
                                   "setsPanel", "tabs",  "histogram", "browser"};
        for (const QWidget* stop : std::as_const(stops)) {
            for (const QString& name : expected) {
                if (ui.find<QWidget>(name)->isAncestorOf(stop) && !panels.endsWith(name)) {
                    panels << name;
                }
            }
        }
        QCOMPARE(panels, expected);
        std::reverse(stops.begin() + 1, stops.end());
        QVERIFY(roundOf(Qt::Key_Backtab) == stops);
    }

    void shortcutsTakeTheFocusAlong() {
        WindowDriver ui;
        ui.openDemo();
        press(ui, Qt::Key_G, Qt::ControlModifier);
        QCOMPARE(QApplication::focusWidget()->objectName(), "grid");
        QVERIFY(ui.state().selection() == ui.listed().front());
        press(ui, Qt::Key_Right);
        press(ui, Qt::Key_L, Qt::ControlModifier);
        QCOMPARE(QApplication::focusWidget()->objectName(), "table");
        QVERIFY(ui.state().selection() == ui.listed().at(1));
        press(ui, Qt::Key_3, Qt::ControlModifier);
        QCOMPARE(QApplication::focusWidget()->objectName(), "tabs");
    }
};

OODSCOPE_TEST(KeyboardTest)

} // namespace oodscope::test

#include "keyboard_test.moc"
