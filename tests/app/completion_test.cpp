#include "tests/app/cli_call.h"

using namespace oodscope::test;

class CompletionTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;

private slots:
    void initTestCase() {
        writeFile(folder_ / "completion", callCli({"completion", "bash"}).out.toStdString());
    }

    void bashOffers_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("offered");
        QTest::newRow("a command") << "oodscope-cli sco" << "score";
        QTest::newRow("a flag in a group") << "oodscope-cli score m.pt --keep-c" << "--keep-confidently";
        QTest::newRow("another command's flag") << "oodscope-cli info m.pt --keep" << "";
        QTest::newRow("a choice") << "oodscope-cli train --head deconf" << "deconf-c deconf-e deconf-i";
        QTest::newRow("a list of scores") << "oodscope-cli demo --scores msp,vi" << "msp,vim";
        QTest::newRow("a device") << "oodscope-cli info --device c" << "cpu cuda";
        QTest::newRow("a number") << "oodscope-cli demo --keep " << "";
        QTest::newRow("a file") << "oodscope-cli demo --csv " << "files";
        QTest::newRow("a model") << "oodscope-cli info " << "files";
        QTest::newRow("the window") << "./oodscope --pr" << "--present";
    }

    void bashOffers() {
        QFETCH(QString, typed);
        QFETCH(QString, offered);
        const char* script = R"(source "$0"; compopt() { echo files; }
            COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _oodscope "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}")";
        Arguments arguments{"-c", script, folder_ / "completion"};
        for (const QString& word : typed.split(' ')) {
            arguments.emplace_back(word.toStdString());
        }
        QCOMPARE(callProgram("bash", arguments).out.trimmed(), offered);
    }

    void theWindowAnswersWithNoDisplay() {
        const Arguments bare{"-u",
                             "DISPLAY",
                             "-u",
                             "WAYLAND_DISPLAY",
                             "-u",
                             "QT_QPA_PLATFORM",
                             std::filesystem::path(OODSCOPE_CLI).replace_filename("oodscope")};
        const QString version = callProgram("env", bare + Arguments{"--version"}).out;
        QVERIFY(version.startsWith("oodscope ") && version == callCli({"--version"}).out);
        const CliResult refused = callProgram("env", bare);
        QCOMPARE(refused.exitCode, 2);
        VERIFY_CONTAINS(refused.err, "no display");
        QCOMPARE(callProgram("env", bare + Arguments{"--lesson", "1", "photos"}).exitCode, 2);
    }
};
OODSCOPE_TEST(CompletionTest)

#include "completion_test.moc"
