#include "ui/main_window.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFile>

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
    parser.addOption(demo);
    parser.addPositionalArgument(
        "paths", "A model, folders, images and labels, as if dropped. A model may be hf:owner/name.",
        "[MODEL] [FOLDER...] [IMAGE...]");
    parser.process(application);

    oodscope::installTheme(application);
    oodscope::MainWindow window;
    window.show();
    if (parser.isSet(demo)) {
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
