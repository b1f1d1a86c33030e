#include "pipeline/workspace.h"
#include "tests/support/scenes.h"
#include "tests/support/test_support.h"
#include "tests/ui/window_driver.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QInputDialog>
#include <QLineEdit>
#include <QProcess>

#include <csignal>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

struct Auditor : WindowDriver {
    void rest() {
        for (int round = 0; round < 3 || state().audit().isUpdating() || state().workspace().isBusy();
             ++round) {
            QTest::qWait(5);
            settle();
        }
    }

    void openAndFit(const fs::path& images) {
        drop({fixture("models/padded.th"), images}, Role::Audit);
        showTab("Audit");
        click("headButton");
        rest();
    }

    void showFinding(const QString& key) {
        click("finding:" + key);
        rest();
    }

    void clickTile(int row, Qt::KeyboardModifiers modifiers = {}) {
        auto* grid = find<QAbstractItemView>("grid");
        QTest::mouseClick(grid->viewport(), Qt::LeftButton, modifiers,
                          grid->visualRect(grid->model()->index(row, 0)).center());
        settle();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(find<QWidget>("grid"), key, modifiers);
        rest();
    }

    QStringList listedPaths() {
        QStringList paths;
        for (const auto [set, index] : listed()) {
            paths << QString::fromStdString(snapshot().find(set)->images->paths[index]);
        }
        return paths;
    }

    const Marks& marks() { return *state().workspace().marks(); }
};

} // namespace

class AuditWindowTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    fs::path images_ = fs::canonical(folder_.path()) / "colours";

private slots:
    void initTestCase() {
        writeColourClasses(images_, 40);
        fs::rename(images_ / "red/3.png", images_ / "blue/Misfiled.png");
        save(scaledBy(QImage(QString::fromStdString(images_ / "red/5.png")), 0.9), images_ / "red/copy.png");
        writeFile(images_ / "green/empty.jpg", "");
    }

    void countsLeadToImagesAndKeysMarkThem() {
        Auditor window;
        window.openAndFit(images_);
        QCOMPARE(window.find<QWidget>("finding:duplicate")->accessibleName(), "Duplicates: 2 1 group");
        QCOMPARE(window.find<QWidget>("finding:foreign")->accessibleName(), "Foreign: not checked");

        window.showFinding("label_error");
        QCOMPARE(window.listedPaths(), QStringList{"blue/Misfiled.png"});
        VERIFY_CONTAINS(window.text("imageFindings"), "likely red");
        QCOMPARE(window.text("neighbour0"), "red");
        window.press(Qt::Key_S);
        QCOMPARE(window.marks().at(images_ / "blue/Misfiled.png").label, "red");

        window.click("mostDoubtful");
        QCOMPARE(window.listedPaths().first(), "blue/Misfiled.png");
        QCOMPARE(window.listed().size(), 121);

        window.showFinding("duplicate");
        window.click("actOnFinding");
        window.rest();
        QVERIFY(window.marks().at(images_ / "red/copy.png").decision == Decision::Drop);
        QCOMPARE(window.text("dropped"), "1 dropped");

        window.press(Qt::Key_Escape);
        QCOMPARE(window.listed().size(), 121);
        window.press(Qt::Key_Z, Qt::ControlModifier);
        window.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(window.marks().empty());
        window.clickTile(1);
        window.clickTile(4, Qt::ShiftModifier);
        window.clickTile(2, Qt::ControlModifier);
        window.press(Qt::Key_D);
        QCOMPARE(window.marks().size(), 3);
        window.clickTile(0);
        window.press(Qt::Key_K);
        QVERIFY(window.state().selection() == window.listed()[1]);
        window.press(Qt::Key_A, Qt::ControlModifier);
        window.press(Qt::Key_R);
        window.find<QInputDialog>("relabelDialog")->setTextValue(" GREEN");
        window.find<QInputDialog>("relabelDialog")->accept();
        window.rest();
        QCOMPARE(std::ranges::count_if(window.marks(),
                                       [](const auto& entry) { return entry.second.label == "green"; }),
                 121);
        window.trigger("undo");
        window.rest();
        QCOMPARE(window.marks().size(), 4);
        window.trigger("redo");
        window.rest();
        QCOMPARE(window.marks().size(), 121);

        window.click("finding:unreadable");
        QVERIFY(window.find<QWidget>("problemsPanel")->isVisible());
    }

    void filtersCombine() {
        Auditor window;
        window.openAndFit(images_);
        window.trigger("filterBar");
        window.choose("filterClass", 3);
        QCOMPARE(window.listed().size(), 40);
        window.clickTile(0);
        // Letters that are keys for marks are text here.
        QTest::keyClicks(window.find<QLineEdit>("filterName"), "RED/1");
        window.rest();
        QCOMPARE(window.listed().size(), 11);
        QVERIFY(window.marks().empty());
        window.trigger("filterBar");
        window.trigger("filterBar");
        QTest::keyClicks(window.find<QLineEdit>("filterName"), "misf");
        window.choose("filterFinding", 1 + static_cast<int>(Finding::LabelError));
        window.rest();
        QCOMPARE(window.listedPaths(), QStringList{"blue/Misfiled.png"});
        window.choose("filterFinding", 1 + static_cast<int>(Finding::Duplicate));
        window.rest();
        QVERIFY(window.listed().empty());
    }

    void aLassoPicksWhatItEncloses() {
        Auditor window;
        window.openAndFit(images_);
        window.showTab("Map");
        window.rest();
        auto* map = window.find<QWidget>("map");
        QVERIFY(map->isVisible());
        std::vector<ImageRef> both;
        for (const QRect& half : {QRect(1, 0, map->width() / 2 - 1, map->height()),
                                  QRect(map->width() / 2 - 1, 0, map->width() / 2, map->height())}) {
            QTest::mousePress(map, Qt::LeftButton, {}, half.topLeft());
            for (const QPoint corner : {half.topRight(), half.bottomRight(), half.bottomLeft()}) {
                QTest::mouseMove(map, corner);
            }
            QTest::mouseRelease(map, Qt::LeftButton, {}, half.bottomLeft());
            window.rest();
            QVERIFY(!window.listed().empty());
            std::ranges::copy(window.listed(), std::back_inserter(both));
        }
        std::ranges::sort(both);
        QCOMPARE(both.size(), 121);
        QVERIFY(std::ranges::adjacent_find(both) == both.end());

        const auto lassoAll = [&] {
            const QRect all = map->rect().adjusted(1, 1, -1, -1);
            QTest::mousePress(map, Qt::LeftButton, {}, all.topLeft());
            for (const QPoint corner : {all.topRight(), all.bottomRight(), all.bottomLeft()}) {
                QTest::mouseMove(map, corner);
            }
            QTest::mouseRelease(map, Qt::LeftButton, {}, all.bottomLeft());
            window.rest();
            return window.listed().size();
        };
        QTest::keyClicks(map, "++");
        window.rest();
        QVERIFY(lassoAll() < 121);
        QTest::keyClicks(map, "---");
        window.rest();
        QCOMPARE(lassoAll(), 121);
    }

    void twoWindowsShareAWorkspaceAndTheDemoLeavesItAlone() {
        const fs::path file = folder_ / "shared.oodscope";
        Auditor first;
        first.openAndFit(images_);
        first.state().cutAt(-1.25);
        first.clickTile(0);
        first.press(Qt::Key_D);
        const fs::path unnamed = first.state().workspace().file();
        first.state().workspace().saveAs(file);
        first.rest();
        QVERIFY(!fs::exists(unnamed) && first.window().windowTitle().startsWith("shared"));

        Auditor second;
        second.click("recentWorkspace");
        second.rest();
        QCOMPARE(second.marks().size(), 1);
        QCOMPARE(second.state().threshold(), -1.25);
        QVERIFY(second.snapshot().isHeadFitted);
        second.clickTile(1);
        second.press(Qt::Key_K);
        QTRY_COMPARE(first.marks().size(), 2);

        second.trigger("openDemo");
        second.rest();
        QVERIFY(second.state().workspace().file().empty() && second.marks().empty());
        QCOMPARE(Workspace(file, Workspace::Mode::Open).setup().sets.at(0).root, images_);
    }

    /// It starts itself again to mark, and is then killed.
    void marksSurviveAKill() {
        if (const QByteArray home = qgetenv("OODSCOPE_TEST_VICTIM"); !home.isEmpty()) {
            qputenv("XDG_DATA_HOME", home);
            Auditor window;
            window.drop({fixture("models/padded.th"), home.toStdString() + "/colours"}, Role::Audit);
            window.clickTile(0);
            for (int marks = 0; marks < 3; ++marks) {
                window.press(Qt::Key_D);
            }
            QTest::keyClick(window.find<QWidget>("grid"), Qt::Key_D);
            std::raise(SIGKILL);
        }
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("OODSCOPE_TEST_VICTIM", QString::fromStdString(folder_.path()));
        environment.insert("TMPDIR", QString::fromStdString(folder_.path()));
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(), {"AuditWindowTest", "marksSurviveAKill"});
        QVERIFY(victim.waitForFinished(60'000) && victim.exitStatus() == QProcess::CrashExit);

        Auditor window;
        for (const auto& entry : fs::directory_iterator(folder_ / "oodscope/reviews")) {
            if (entry.path().extension() == workspaceExtension) {
                window.drop({entry.path()});
            }
        }
        window.rest();
        QCOMPARE(window.listed().size(), 121);
        QVERIFY(window.marks().size() == 3 || window.marks().size() == 4);
    }
};

OODSCOPE_TEST(AuditWindowTest)

#include "audit_test.moc"
