#include "tests/ui/window_driver.h"

#include "resources/demo.h"
#include "ui/browser/image_browser.h"
#include "ui/common/figure.h"
#include "ui/common/text_table.h"
#include "ui/opening/drop_overlay.h"
#include "ui/theme/theme.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QMimeData>
#include <QRegularExpression>
#include <QTabBar>
#include <QThreadPool>

namespace oodscope::test {
namespace {

QtMessageHandler testLog = nullptr;

/// The offscreen platform warns of every window call that it ignores, which would bury real warnings.
void logAllButPlatformChatter(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (!message.startsWith("This plugin does not support")) {
        testLog(type, context, message);
    }
}

void require(bool condition, const QString& failure) {
    if (!condition) {
        throw std::runtime_error(failure.toStdString());
    }
}

const SetView& firstSetAs(const Snapshot& snapshot, Role role) {
    const auto found = std::ranges::find(snapshot.sets, role, &SetView::role);
    require(found != snapshot.sets.end(), "There is no set in that role");
    return *found;
}

} // namespace

WindowDriver::WindowDriver() {
    [[maybe_unused]] static const bool themed = (installTheme(*qApp), true);
    if (const QtMessageHandler before = qInstallMessageHandler(logAllButPlatformChatter);
        before != logAllButPlatformChatter) {
        testLog = before;
    }
    window_.resize(1280, 720);
    window_.show();
    require(QTest::qWaitForWindowActive(&window_), "The window did not come up");
}

void WindowDriver::settle() {
    // An answer may set off one more job, such as the inspector's after a click on a dot, or one more
    // request.
    for (int round = 0;
         round < 4 || find<ImageBrowser>("browser")->isUpdating() || state().setting().isBusy(); ++round) {
        state().session().wait();
        QThreadPool::globalInstance()->waitForDone();
        QCoreApplication::processEvents();
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void WindowDriver::openDemo() {
    click("openDemoButton");
}

void WindowDriver::drop(const Paths& paths, std::optional<Role> role) {
    QList<QUrl> urls;
    for (const auto& path : paths) {
        urls << QUrl::fromEncoded("file://" +
                                  QByteArray::fromStdString(path.native()).toPercentEncoding("/"));
    }
    QMimeData data;
    data.setUrls(urls);
    const Qt::DropActions actions = Qt::CopyAction | Qt::MoveAction;

    QDragEnterEvent enter(window_.rect().center(), actions, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window_, &enter);
    const auto* overlay = find<DropOverlay>("dropOverlay");
    require(enter.isAccepted() && overlay->isVisible(), "The window did not take the drag");

    const QPoint target = (role ? overlay->zoneOf(*role) : window_.rect()).center();
    QDragMoveEvent move(target, actions, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window_, &move);
    QDropEvent release(target, actions, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(&window_, &release);
    require(release.dropAction() == Qt::CopyAction && !overlay->isVisible(),
            "The drop did not end as a copy");
    settle();
}

void WindowDriver::trigger(const QString& action) {
    require(find<QAction>(action)->isEnabled(), action + " is disabled");
    find<QAction>(action)->trigger();
    settle();
}

void WindowDriver::click(const QString& button, QObject* within) {
    auto* widget = find<QAbstractButton>(button, within);
    require(widget->isVisible() && widget->isEnabled(), button + " cannot be clicked");
    QTest::mouseClick(widget, Qt::LeftButton);
    settle();
}

void WindowDriver::drag(QWidget* widget, QPoint from, QPoint to) {
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    QTest::mouseMove(widget, (from + to) / 2);
    QTest::mouseMove(widget, to);
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    settle();
}

void WindowDriver::choose(const QString& comboBox, int index, QObject* within) {
    auto* box = find<QComboBox>(comboBox, within);
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(index, 0));
    QTest::keyClick(box->view(), Qt::Key_Return);
    box->hidePopup();
    settle();
}

void WindowDriver::chooseScore(const QString& id) {
    choose("score", find<QComboBox>("score")->findData(id));
}

void WindowDriver::showTab(const QString& title) {
    auto* tabs = find<QTabBar>("tabs");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        if (tabs->tabText(tab) == title) {
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
        }
    }
    settle();
}

QString WindowDriver::text(const QString& label, QObject* within) {
    const auto* widget = find<QWidget>(label, within);
    return widget->isVisible() ? widget->property("text").toString().replace(QChar::Nbsp, ' ') : QString();
}

QString WindowDriver::figure(const QString& name) {
    const auto* widget = find<Figure>(name);
    return widget->isVisible() ? widget->value() : QString();
}

QStringList WindowDriver::tableRow(const QString& table, const QString& name) {
    const auto* widget = find<TextTable>(table);
    for (const TextTable::Row& row : widget->rows()) {
        if (widget->isVisible() && row.cells.first() == name) {
            return row.cells.mid(1);
        }
    }
    return {};
}

std::vector<ImageRef> WindowDriver::listed() {
    const auto* model = dynamic_cast<ImageTableModel*>(find<QAbstractItemView>("grid")->model());
    std::vector<ImageRef> images(model->rowCount());
    for (int row = 0; row < model->rowCount(); ++row) {
        images[row] = model->imageAt(row);
    }
    return images;
}

const SetView& WindowDriver::set(Role role) {
    return firstSetAs(snapshot(), role);
}

const DemoFiles& demoFiles() {
    static const ScratchFolder folder;
    static const DemoFiles files = [] {
        Session session;
        session.pause();
        session.openDemo(demoArchive(), DemoModel::DeConf);
        const SnapshotPtr demo = session.wait();
        DemoFiles copies{folder / "model.safetensors", folder / "test", folder / "strangers"};
        std::filesystem::copy(demo->model.value().path, copies.model);
        constexpr auto whole = std::filesystem::copy_options::recursive;
        std::filesystem::copy(firstSetAs(*demo, Role::Id).images->root, copies.id, whole);
        std::filesystem::copy(firstSetAs(*demo, Role::Ood).images->root, copies.outliers, whole);
        return copies;
    }();
    return files;
}

void copyImages(const std::filesystem::path& from, const std::filesystem::path& to, std::size_t count) {
    std::filesystem::create_directories(to);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(from)) {
        if (entry.is_regular_file() && count > 0) {
            std::filesystem::copy(entry, to / (std::to_string(count--) + entry.path().extension().string()));
        }
    }
}

double numberIn(const QString& text) {
    static const QRegularExpression number(R"(^-?[\d.]+(e-?\d+)?)");
    const auto match = number.match(QString(text).remove(',').replace(u'−', '-'));
    return match.hasMatch() ? match.captured().toDouble() : std::nan("");
}

} // namespace oodscope::test
