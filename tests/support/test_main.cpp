#include "tests/support/test_support.h"

#include <QApplication>

// Usage: test_NAME [SuiteName] [Qt Test's own arguments]
int main(int argc, char** argv) {
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    // No test may touch the user's own cache, settings or token, nor the network.
    const QTemporaryDir home;
    qputenv("OODSCOPE_CACHE", home.filePath("cache").toUtf8());
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    qputenv("HF_HUB_OFFLINE", "1");
    qputenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");

    const QApplication application(argc, argv);
    QStringList arguments = QApplication::arguments();
    const QString only =
        arguments.size() > 1 && arguments[1].endsWith("Test") ? arguments.takeAt(1) : QString();

    int failures = 0;
    int suitesRun = 0;
    for (const auto make : oodscope::test::suites()) {
        const auto suite = make();
        if (only.isEmpty() || QString(suite->metaObject()->className()).endsWith(only)) {
            failures += QTest::qExec(suite.get(), arguments);
            ++suitesRun;
        }
    }
    return failures == 0 && suitesRun > 0 ? 0 : 1;
}
