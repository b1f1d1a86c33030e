#include "app/window_arguments.h"
#include "core/error.h"
#include "ui/lessons/teaching_menu.h"
#include "ui/main_window.h"
#include "ui/theme/theme.h"

#include <QAction>
#include <QApplication>

namespace {

constexpr int wrongCall = 2;

oodscope::Lesson lessonNamed(const std::string& name) {
    bool isNumber = false;
    const std::size_t number = QString::fromStdString(name).toUInt(&isNumber);
    if (!isNumber) {
        return oodscope::readLesson(name);
    }
    const std::vector<oodscope::Lesson> lessons = oodscope::builtInLessons();
    if (number < 1 || number > lessons.size()) {
        throw oodscope::InputError("The lessons are numbered from 1 to " + std::to_string(lessons.size()) +
                                   ".");
    }
    return lessons[number - 1];
}

/// Without one, Qt aborts and advises installing the program again.
void requireDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        throw oodscope::InputError("There is no display to open the window on. See oodscope-cli --help.");
    }
#endif
}

int showWindow(const oodscope::WindowArguments& arguments, char** argv) {
    const auto lesson = arguments.lesson ? std::optional(lessonNamed(*arguments.lesson)) : std::nullopt;
    requireDisplay();
    int onlyItsName = 1;
    QApplication application(onlyItsName, argv);
    QApplication::setOrganizationName("oodscope");
    QApplication::setApplicationName("oodscope");
    QApplication::setDesktopFileName("org.oodscope.oodscope");
    oodscope::installTheme(application);

    oodscope::MainWindow window;
    window.show();
    window.findChild<QAction*>("present")->setChecked(arguments.presents);
    if (lesson) {
        window.startLesson(*lesson);
    } else if (arguments.opensDemo) {
        window.openDemo();
    }
    if (!arguments.paths.empty()) {
        window.openPaths(arguments.paths);
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    try {
        oodscope::WindowArguments arguments;
        try {
            arguments.parse(argc, argv);
        } catch (const CLI::ParseError& answer) {
            return arguments.exit(answer) == 0 ? 0 : wrongCall;
        }
        return showWindow(arguments, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oodscope: %s\n", error.what());
        return dynamic_cast<const oodscope::InputError*>(&error) != nullptr ? wrongCall : 1;
    }
}
