#pragma once

#include "tests/support/test_support.h"
#include "ui/main_window.h"
#include "ui/opening/open_paths.h"
#include "ui/state/shared_state.h"

#include <QAbstractItemView>

namespace oodscope::test {

/// A window on screen, worked as a user would work it: through events, and read through its widgets.
class WindowDriver {
public:
    WindowDriver();

    MainWindow& window() { return window_; }
    SharedState& state() { return window_.state(); }
    const Snapshot& snapshot() { return *state().snapshot(); }

    /// Throws when there is none, which fails the test.
    template <typename Widget>
    Widget* find(const QString& name, QObject* within = nullptr) {
        // Most of our widgets have no meta-object of their own, so findChild() cannot tell them apart.
        for (QObject* child : (within != nullptr ? within : &window_)->findChildren<QObject*>(name)) {
            if (auto* widget = dynamic_cast<Widget*>(child)) {
                return widget;
            }
        }
        throw std::runtime_error("The window has no " + name.toStdString());
    }

    /// Returns once the session is at rest and the views have caught up with it.
    void settle();
    void openDemo();
    /// Drags the paths in, and lets go in the role's zone or else in the middle.
    void drop(const Paths& paths, std::optional<Role> role = std::nullopt);
    void trigger(const QString& action);
    void click(const QString& button, QObject* within = nullptr);
    void drag(QWidget* widget, QPoint from, QPoint to);
    /// Picks from a combo box's open list.
    void choose(const QString& comboBox, int index, QObject* within = nullptr);
    void chooseScore(const QString& id);
    void showTab(const QString& title);

    /// What can be read on screen: empty for a hidden widget.
    QString text(const QString& label, QObject* within = nullptr);
    QString figure(const QString& name);
    /// The cells of the TextTable's row that starts with `name`.
    QStringList tableRow(const QString& table, const QString& name);

    /// The images in the grid and the table, in order.
    std::vector<ImageRef> listed();
    /// The first set in that role.
    const SetView& set(Role role);

private:
    MainWindow window_;
};

/// The demo's models and folders as files, for tests to drop. They last as long as the program.
struct DemoFiles {
    std::filesystem::path model;
    std::filesystem::path id;
    std::filesystem::path outliers;
};
const DemoFiles& demoFiles();

/// Copies the first few images of a folder, without their sub-folders.
void copyImages(const std::filesystem::path& from, const std::filesystem::path& to, std::size_t count);

/// The number that a text starts with, such as 1366 for "1,366 flagged". NaN when there is none.
double numberIn(const QString& text);

} // namespace oodscope::test
