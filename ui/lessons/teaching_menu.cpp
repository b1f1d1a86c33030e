#include "ui/lessons/teaching_menu.h"

#include "core/error.h"
#include "pipeline/demo_models.h"
#include "resources/demo.h"
#include "ui/common/wording.h"
#include "ui/main_window.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/shared_state.h"

#include <QDir>
#include <QMenuBar>
#include <QResource>

namespace oodscope {

std::vector<Lesson> builtInLessons() {
    const QFileInfoList files = QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name);
    std::vector<Lesson> lessons;
    lessons.reserve(static_cast<std::size_t>(files.size()));
    for (const QFileInfo& file : files) {
        lessons.push_back(parseLesson(QResource(file.filePath()).uncompressedData().toStdString(),
                                      file.fileName().toStdString()));
    }
    return lessons;
}

QMenu* addTeachingMenu(MainWindow& window) {
    auto* menu = new QMenu("&Teach", &window);
    window.menuBar()->insertMenu(window.menuBar()->actions().last(), menu);
    menu->setToolTipsVisible(true);
    for (int number = 1; const Lesson& lesson : builtInLessons()) {
        menu->addAction(QString("&%1  ").arg(number) + withoutMnemonics(shown(lesson.title)), &window,
                        [&window, lesson] { window.startLesson(lesson); })
            ->setObjectName(QString("lesson:%1").arg(number));
        ++number;
    }
    menu->addAction("&Open a lesson file…", &window,
                    [&window] {
                        askForFile(&window, "Open a lesson", "Lessons (*.lesson *.txt *.md)",
                                   [&window](const std::filesystem::path& file) {
                                       try {
                                           window.startLesson(readLesson(file));
                                       } catch (const InputError& error) {
                                           window.state().warn(shown(error.what()));
                                       }
                                   });
                    })
        ->setObjectName("openLesson");

    menu->addSeparator();
    QMenu* twins = menu->addMenu("&Demo with the");
    for (const DemoModelInfo& demo : demoModels) {
        twins
            ->addAction(shown(demo.title), &window,
                        [&window, &demo] { window.state().session().openDemo(demoArchive(), demo.model); })
            ->setObjectName("demo:" + shown(demo.key));
    }
    QAction* present = menu->addAction("&Presentation mode", Qt::Key_F5);
    present->setObjectName("present");
    present->setCheckable(true);
    present->setToolTip("Fill the screen with large text and plots, and hide the panels.");
    QObject::connect(present, &QAction::toggled, &window, &MainWindow::setPresenting);
    QAction* reset =
        menu->addAction("&Reset everything", QKeySequence("Ctrl+Shift+R"), &window, &MainWindow::reset);
    reset->setObjectName("resetEverything");
    reset->setToolTip("Go back to the demo, with every setting, slider and view as at the start.");
    return menu;
}

} // namespace oodscope
