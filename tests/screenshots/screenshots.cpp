// oodscope-screenshots FOLDER [NAME…]: works the real window, and saves the manual's pictures in FOLDER.
// They are of the demo and the tests' fixtures, whose images may be shown.
#include "tests/ui/window_driver.h"
#include "ui/state/audit_state.h"
#include "ui/theme/theme.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>

#include <iostream>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

struct Photographer : WindowDriver {
    void waitFor(const std::function<bool()>& isDone) {
        if (!QTest::qWaitFor(isDone, 300'000)) {
            throw std::runtime_error("The window did not get there.");
        }
    }

    void rest() {
        for (int round = 0; round < 10 || state().audit().isUpdating(); ++round) {
            QTest::qWait(30);
            settle();
        }
    }

    void clickTile(int row) {
        rest();
        auto* grid = find<QAbstractItemView>("grid");
        QTest::mouseClick(grid->viewport(), Qt::LeftButton, {},
                          grid->visualRect(grid->model()->index(row, 0)).center());
    }

    void choosePath(const QString& button, const fs::path& path) {
        click(button);
        auto* name = find<QLineEdit>("fileNameEdit", QApplication::activeModalWidget());
        name->setText(QString::fromStdString(path));
        QTest::keyClick(name, Qt::Key_Return);
        settle();
    }

    void type(const QString& editor, const QString& text) {
        auto* box = find<QAbstractSpinBox>(editor);
        box->selectAll();
        QTest::keyClicks(box, text + '\r');
    }

    QWidget* subject = &window();
};

void demoOn(Photographer& ui, const QString& tab) {
    ui.openDemo();
    ui.showTab(tab);
    ui.rest();
}

void overview(Photographer& ui) {
    demoOn(ui, "Threshold");
    ui.clickTile(2);
}

/// Of the demo's images, with some misfiled and some copied.
void audit(Photographer& ui) {
    static const ScratchFolder folder;
    const fs::path clothes = folder / "clothes";
    fs::copy(demoFiles().id, clothes, fs::copy_options::recursive);
    std::vector<fs::path> files(fs::recursive_directory_iterator(clothes), {});
    std::erase_if(files, [](const fs::path& file) { return fs::is_directory(file); });
    std::ranges::sort(files);
    for (std::size_t index = 0; index + 1 < files.size(); index += 40) {
        const fs::path otherClass = files[(index + 380) % files.size()].parent_path();
        fs::rename(files[index], otherClass / files[index].filename());
        if (index % 200 == 0) {
            fs::copy(files[index + 1], fs::path(files[index + 1]).replace_extension("copy.png"));
        }
    }
    ui.drop({demoFiles().model, clothes}, Role::Audit);
    ui.showTab("Audit");
    ui.rest();
    ui.click("finding:label_error");
    ui.clickTile(0);
}

void detector(Photographer& ui) {
    ui.drop({fixture("detectors/detr"), fixture("detectors/images"), fixture("detectors/annotations.json")},
            Role::Id);
    ui.rest();
    ui.showTab("Calibration");
    ui.waitFor([&] { return !ui.figure("boxAp").isEmpty(); });
}

void train(Photographer& ui) {
    static const ScratchFolder out;
    ui.trigger("train");
    ui.choosePath("trainingData", demoFiles().id);
    ui.choose("trainingNetwork", 0);
    ui.type("trainingEpochs", "20");
    ui.find<QListWidget>("unknownClasses")->item(3)->setCheckState(Qt::Checked);
    ui.choosePath("trainingOut", out / "model.safetensors");
    ui.waitFor([&] { return numberIn(ui.figure("trainingForecast")) > 0; });
    ui.click("startTraining");
    ui.waitFor([&] { return ui.find<QAbstractButton>("openTrained")->isVisible(); });
    ui.subject = ui.find<QWidget>("trainingWindow");
}

std::map<std::string, std::function<void(Photographer&)>> scenes() {
    return {{"window-light", overview},
            {"window-dark",
             [](Photographer& ui) {
                 Theme::instance().choose(Appearance::Dark);
                 overview(ui);
             }},
            {"threshold",
             [](Photographer& ui) {
                 demoOn(ui, "Threshold");
                 ui.choose("goal", 1);
                 ui.click("view:Sets");
                 ui.clickTile(0);
             }},
            {"calibration",
             [](Photographer& ui) {
                 demoOn(ui, "Calibration");
                 ui.click("fitTemperature");
                 ui.clickTile(2);
             }},
            {"compare", [](Photographer& ui) { demoOn(ui, "Compare"); }},
            {"audit", audit},
            {"detector", detector},
            {"map",
             [](Photographer& ui) {
                 demoOn(ui, "Map");
                 ui.choose("mapColouring", 1);
                 ui.clickTile(0);
             }},
            {"lesson", [](Photographer& ui) { ui.trigger("lesson:1"); }},
            {"training", train}};
}

} // namespace

int main(int argc, char** argv) {
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    qputenv("XDG_DATA_HOME", home.path().toUtf8());
    const QApplication application(argc, argv);
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        for (const auto& [name, setUp] : scenes()) {
            if (arguments.size() > 1 && std::ranges::count(arguments, name) == 0) {
                continue;
            }
            Photographer ui;
            Theme::instance().choose(Appearance::Light);
            ui.window().resize(1366, 800);
            setUp(ui);
            ui.rest();
            const fs::path file = fs::path(arguments.at(0)) / (name + ".png");
            if (!ui.subject->grab().save(QString::fromStdString(file))) {
                throw std::runtime_error(file.string() + " cannot be written.");
            }
            std::cout << file.string() << '\n';
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
