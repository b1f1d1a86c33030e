#include "tests/app/cli_call.h"
#include "tests/ui/random_user.h"
#include "ui/state/workspace_state.h"

#include <condition_variable>
#include <fstream>
#include <thread>

using namespace oodscope;
using namespace oodscope::test;

namespace {

/// Ends the program when it is not fed, since a hung interface thread can fail no test.
class Watchdog {
public:
    void feed() { isFed_ = true; }

private:
    std::atomic<bool> isFed_ = true;
    std::jthread thread_{[this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        while (!stop.stop_requested()) {
            if (!isFed_.exchange(false)) {
                qFatal("The window hangs. Its last action is in the journal.");
            }
            std::condition_variable_any().wait_for(lock, stop, std::chrono::minutes(3), [] { return false; });
        }
    }};
};

bool agree(double window, double commandLine) {
    return std::abs(window - commandLine) <= 1e-4 * (1 + std::abs(commandLine));
}

/// Where the window's JSON says something else than the command line's; empty when it does not.
QString differenceIn(const QJsonValue& window, const QJsonValue& commandLine, const QString& where) {
    QString found;
    if (window.isObject()) {
        for (const QString& key : window.toObject().keys()) {
            found += differenceIn(window[key], commandLine[key], where + '.' + key);
        }
    } else if (window.isArray() && window.toArray().size() == commandLine.toArray().size()) {
        for (qsizetype index = 0; index < window.toArray().size(); ++index) {
            found += differenceIn(window[index], commandLine[index], where + QString("[%1]").arg(index));
        }
    } else if (window.isDouble() && commandLine.isDouble() ? !agree(window.toDouble(), commandLine.toDouble())
                                                           : window != commandLine) {
        found = where + ": " + window.toJson(QJsonValue::JsonFormat::Compact) + " against " +
                commandLine.toJson(QJsonValue::JsonFormat::Compact) + "; ";
    }
    return found;
}

/// The window exports every score that is ready.
QJsonArray detectionBy(const QString& score, const QJsonObject& figures) {
    QJsonArray rows;
    for (const auto& row : figures["detection"].toArray()) {
        if (row.toObject()["score"] == score) {
            rows.append(row);
        }
    }
    return rows;
}

/// Scores that differ in their last digits can break a tie, after which an interval is resampled with other
/// draws. Takes the command line's for each that is within a tenth of its width.
QJsonArray withResamplingNoiseTakenOut(QJsonArray rows, const QJsonArray& expected) {
    for (qsizetype index = 0; index < std::min(rows.size(), expected.size()); ++index) {
        QJsonObject row = rows[index].toObject();
        for (const QString& key : row.keys().filter("_interval")) {
            const QJsonValue own = row[key];
            const QJsonValue other = expected[index][key];
            const auto isNear = [&](int end) {
                return std::abs(own[end].toDouble() - other[end].toDouble()) <=
                       (other[1].toDouble() - other[0].toDouble()) / 10;
            };
            row[key] = own.isArray() && isNear(0) && isNear(1) ? other : own;
        }
        rows[index] = row;
    }
    return rows;
}

} // namespace

class RandomActionsTest : public QObject {
    Q_OBJECT

    int compared_ = 0;

    /// The command line gets the saved workspace, and works everything out again with no cache.
    void compareWithCommandLine(RandomUser& user) {
        user.finish();
        WindowDriver& ui = user.ui();
        const std::filesystem::path files = folder_ / std::to_string(++compared_);
        std::filesystem::create_directory(files);
        user.saveAs("saveWorkspace", files / "saved.oodscope");
        user.finish();
        user.saveAs("exportCsv", files / "window.csv");
        user.saveAs("exportJson", files / "window.json");
        user.finish();
        const Snapshot& snapshot = ui.snapshot();
        const QString score = QString::fromStdString(ui.state().score().id);
        VERIFY_RAN(callCli({"score", files / "saved.oodscope", "--no-cache", "--csv", files / "cli.csv",
                            "--json", files / "cli.json"}));

        const QJsonObject shown = readJson(files / "window.json");
        const QJsonObject printed = readJson(files / "cli.json");
        QCOMPARE(shown["sets"].toArray().size(), std::ssize(snapshot.sets));
        for (const char* key : {"verdict", "sets", "temperature", "marks", "overlaps", "problems"}) {
            QCOMPARE(differenceIn(shown[key], printed[key], key), "");
        }
        const QList<CsvRow> rows = readPlainCsv(files / "window.csv");
        const QList<CsvRow> expected = readPlainCsv(files / "cli.csv");
        QCOMPARE(rows.size(), expected.size());
        const auto scoreIn = [&](const CsvRow& row) { return row["score_" + score]; };
        QJsonArray detection = detectionBy(score, shown);
        if (!std::ranges::equal(rows, expected, {}, scoreIn, scoreIn)) {
            qInfo("Comparison %d: the last digits of %s differ", compared_, qPrintable(score));
            detection = withResamplingNoiseTakenOut(detection, detectionBy(score, printed));
        }
        QCOMPARE(differenceIn(detection, detectionBy(score, printed), "detection"), "");
        for (qsizetype row = 0; row < rows.size(); ++row) {
            for (const char* column : {"path", "set", "label", "predicted", "accepted", "mark"}) {
                QCOMPARE(rows[row][column], expected[row][column]);
            }
            for (const QString& column : QStringList{"score_" + score, "confidence", "entropy", "h", "g"}) {
                QVERIFY2(agree(rows[row][column].toDouble(), expected[row][column].toDouble()),
                         qPrintable(column + " of " + rows[row]["path"]));
            }
        }
        if (ui.state().threshold()) {
            QCOMPARE(numberIn(ui.figure("flagged")), std::ranges::count_if(expected, [](const CsvRow& row) {
                         return row["accepted"] == "0" && row["role"] != "fit";
                     }));
        }
    }

    ScratchFolder folder_;

private slots:
    void theWindowEndsWithTheCommandLinesNumbers() {
        const int count = qEnvironmentVariableIntegerValue("OODSCOPE_ACTIONS").value_or(200);
        const int seed = qEnvironmentVariableIntegerValue("OODSCOPE_SEED").value_or(1);
        const QString journalFile = QCoreApplication::applicationDirPath() + "/random-actions.log";
        qInfo("%d actions from seed %d, listed in %s", count, seed, qPrintable(journalFile));
        std::ofstream journal(journalFile.toStdString());
        Watchdog watchdog;
        RandomUser user(seed, journal);
        for (int action = 1; action <= count && !QTest::currentTestFailed(); ++action) {
            journal << action << ' ';
            user.act();
            watchdog.feed();
            if (action % 250 == 0 || action == count) {
                compareWithCommandLine(user);
            }
        }
        QVERIFY(compared_ > 0);
    }
};
OODSCOPE_TEST(RandomActionsTest)

#include "random_actions_test.moc"
