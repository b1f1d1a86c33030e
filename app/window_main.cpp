#include "ui/lessons/teaching_menu.h"
#include "ui/main_window.h"
#include "ui/theme/theme.h"

#include <QAction>
#include <QApplication>
#include <QCommandLineParser>
#include <QFile>

namespace {

oodscope::Lesson lessonNamed(const QString& name) {
    bool isNumber = false;
    const std::size_t number = name.toUInt(&isNumber);
    if (!isNumber) {
        return oodscope::readLesson(QFile(name).filesystemFileName());
    }
    const std::vector<oodscope::Lesson> lessons = oodscope::builtInLessons();
    if (number < 1 || number > lessons.size()) {
        throw std::runtime_error("The lessons are numbered from 1 to " + std::to_string(lessons.size()) +
                                 ".");
    }
    return lessons[number - 1];
}

} // namespace

int main(int argc, char** argv) {
    QApplication application(argc, argv);
    QApplication::setOrganizationName("oodscope");
    QApplication::setApplicationName("oodscope");
    QApplication::setApplicationVersion(OODSCOPE_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("See which images a model does not know.");
    parser.addHelpOption();
    parser.addVersionOption();
    const QCommandLineOption demo("demo", "Open the embedded demo.");
    const QCommandLineOption lesson("lesson", "Start a built-in lesson by its number, or one from a file.",
                                    "N|FILE");
    const QCommandLineOption present("present", "Start in presentation mode.");
    parser.addOptions({demo, lesson, present});
    parser.addPositionalArgument(
        "paths", "A model, folders, images and labels, as if dropped. A model may be hf:owner/name.",
        "[MODEL] [FOLDER...] [IMAGE...]");
    parser.process(application);

    std::optional<oodscope::Lesson> chosenLesson;
    try {
        if (parser.isSet(lesson) && !parser.positionalArguments().isEmpty()) {
            throw std::runtime_error("A lesson runs on the demo. Leave out the model and the folders.");
        }
        if (parser.isSet(lesson)) {
            chosenLesson = lessonNamed(parser.value(lesson));
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oodscope: %s\n", error.what());
        return 2;
    }

    oodscope::installTheme(application);
    oodscope::MainWindow window;
    window.show();
    window.findChild<QAction*>("present")->setChecked(parser.isSet(present));
    if (chosenLesson) {
        window.startLesson(*chosenLesson);
    } else if (parser.isSet(demo)) {
        window.openDemo();
    }
    std::vector<std::filesystem::path> paths;
    for (const QString& argument : parser.positionalArguments()) {
        paths.push_back(QFile(argument).filesystemFileName());
    }
    if (!paths.empty()) {
        window.openPaths(paths);
    }
    return QApplication::exec();
}
