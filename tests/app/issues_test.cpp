#include "formats/label_file.h"
#include "pipeline/workspace.h"
#include "tests/app/cli_call.h"
#include "tests/support/scenes.h"

#include <QDirListing>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

std::map<std::string, std::string> contentsOf(const fs::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            files[entry.path().lexically_relative(folder)] = readFile(entry.path());
        }
    }
    return files;
}

void start(QProcess& process, const Arguments& arguments) {
    QStringList words;
    for (const fs::path& argument : arguments) {
        words << QString::fromStdString(argument);
    }
    process.start(OODSCOPE_CLI, words);
}

} // namespace

class IssuesTest : public QObject {
    Q_OBJECT

    static constexpr const char* hostile = "red/<img src=x onerror=alert(1)>&.png";

    ScratchFolder folder_;
    fs::path images_ = folder_ / "colours";
    Arguments model_{
        "score",         fixture("models/padded.th"), "--size", "32", "--mean", "0.5,0.5,0.5", "--std",
        "0.25,0.25,0.25"};
    Arguments score_ = model_ + Arguments{"--audit", images_};

private slots:
    void initTestCase() {
        writeColourClasses(images_, 40);
        fs::rename(images_ / "red/3.png", images_ / "blue/41.png");
        save(scene(777, 0, {64, 48}), images_ / "red/41.png");
        save(scaledBy(QImage(QString::fromStdString(images_ / "red/5.png")), 0.9), images_ / hostile);
        writeFile(images_ / "green/empty.jpg", "");
    }

    void everyExportTellsTheSameStory() {
        const auto before = contentsOf(images_);
        const CliResult result = callCli(
            score_ + Arguments{"--issues", "--drop", "duplicate", "--relabel", "--csv", folder_ / "a.csv",
                               "--json", folder_ / "a.json", "--report", folder_ / "a.html", "--kept",
                               folder_ / "kept.txt", "--clean-copy", folder_ / "clean"});
        VERIFY_RAN(result);
        VERIFY_CONTAINS(result.err, "a head is fitted");
        VERIFY_CONTAINS(result.out, "likely red");

        const QList<CsvRow> rows = readPlainCsv(folder_ / "a.csv");
        const CsvRow misfiled = rowFor(rows, "colours", "blue/41.png");
        QVERIFY(misfiled["label_quality"].toDouble() < 0.5 &&
                rowFor(rows, "colours", "blue/1.png")["label_quality"].toDouble() > 0.9);
        QCOMPARE(misfiled["suggested_label"] + misfiled["mark"] + misfiled["new_label"], "redrelabelred");
        QCOMPARE(rowFor(rows, "colours", "red/5.png")["duplicate_group"], "1");
        QCOMPARE(rowFor(rows, "colours", hostile)["duplicate_group"], "1");

        const QJsonValue json = readJson(folder_ / "a.json");
        const QJsonValue counts = json["issues"]["sets"][0]["counts"];
        QCOMPARE((std::array{counts["label_error"].toInt(), counts["duplicate"].toInt(),
                             counts["unreadable"].toInt()}),
                 (std::array{1, 2, 1}));
        QVERIFY(counts["foreign"].isNull() && counts["leak"].isNull());
        QCOMPARE(json["marks"].toArray().size(), 2);

        const QString report = QString::fromStdString(readFile(folder_ / "a.html"));
        QVERIFY(report.contains("&#60;img src=x onerror") && !report.contains("<img src=x") &&
                !report.contains("http:") && !report.contains("https:"));
        const QString thumbnail = report.section("data:image/jpeg;base64,", 1, 1).section('"', 0, 0);
        QCOMPARE(QImage::fromData(QByteArray::fromBase64(thumbnail.toLatin1())).size(), QSize(64, 48));

        auto expected = before;
        expected.erase(hostile);
        expected.erase("green/empty.jpg");
        QCOMPARE(std::ranges::count(readFile(folder_ / "kept.txt"), '\n'), std::ssize(expected));
        expected["red/41 (2).png"] = expected.extract("blue/41.png").mapped();
        QVERIFY(contentsOf(folder_ / "clean") == expected);
        QVERIFY(contentsOf(images_) == before);
    }

    void aCopyUnderALabelFileBringsItsLabels() {
        std::string labels;
        for (const auto& [path, bytes] : contentsOf(images_)) {
            labels += path == hostile ? "" : path + ",=" + fs::path(path).parent_path().string() + "\n";
        }
        writeFile(folder_ / "labels.csv", "path,label\n" + labels);
        VERIFY_RAN(callCli(score_ + Arguments{"--labels", folder_ / "labels.csv", "--relabel", "--clean-copy",
                                              folder_ / "listed"}));
        VERIFY_CONTAINS(QString::fromStdString(readFile(folder_ / "listed/labels.csv")),
                        "./blue/41.png,'=red\n");
        const CliResult again = callCli(model_ + Arguments{"--audit", folder_ / "listed", "--labels",
                                                           folder_ / "listed/labels.csv", "--issues",
                                                           "--json", folder_ / "b.json"});
        VERIFY_RAN(again);
        QCOMPARE(QJsonValue(readJson(folder_ / "b.json"))["issues"]["sets"][0]["counts"]["label_error"], 0);
        QCOMPARE(readLabelFile(folder_ / "listed/labels.csv").front().label.front(), '=');
    }

    void aWorkspaceCarriesSettingsAndMarksAndFlagsWin() {
        const fs::path file = folder_ / "w.oodscope";
        VERIFY_RAN(callCli(model_ + Arguments{"--id", images_, "--fit-head", "--scores", "gen", "--keep",
                                              "0.8", "--bins", "9", "--drop", "duplicate", "--save", file,
                                              "--csv", folder_ / "one.csv"}));
        const std::string saved = readFile(file);
        VERIFY_RAN(callCli({"score", file, "--issues", "--bins", "15", "--csv", folder_ / "two.csv", "--json",
                            folder_ / "two.json"}));
        QVERIFY(readFile(folder_ / "two.csv") == readFile(folder_ / "one.csv"));
        QCOMPARE(readJson(folder_ / "two.json")["bins"], 15);
        QVERIFY(readFile(file) == saved);
        Workspace workspace(file, Workspace::Mode::Open);
        const Marks kept{{workspace.marks()->begin()->first, {Decision::Keep}}};
        workspace.edit({kept.begin(), kept.end()});
        VERIFY_RAN(callCli(score_ + Arguments{"--drop", "duplicate", "--save", file}));
        QVERIFY(workspace.marks()->at(kept.begin()->first) == kept.begin()->second);
    }

    void labelsThatAreNoClassesAreHandedOnAsWritten() {
        writeFile(folder_ / "words.csv", "path,label\nred/5.png,lorry\nred/6.png,007\n");
        const CliResult result = callCli(score_ + Arguments{"--labels", folder_ / "words.csv", "--issues",
                                                            "--kept", folder_ / "words-kept.csv"});
        VERIFY_RAN(result);
        const QString kept = QString::fromStdString(readFile(folder_ / "words-kept.csv"));
        VERIFY_CONTAINS(kept, "red/5.png,colours,lorry\n");
        VERIFY_CONTAINS(kept, "red/6.png,colours,007\n");
    }

    void aHeadThatNobodyAskedForMayFail() {
        writeColourClasses(folder_ / "few", 3, 900);
        const Arguments call = model_ + Arguments{"--audit", folder_ / "few", "--issues"};
        VERIFY_CONTAINS(callCli(call).out, "Duplicates");
        VERIFY_CONTAINS(callCli(call + Arguments{"--fit-head"}).err, "oodscope: A head needs at least 20");
    }

    void theGateFailsOnlyOnAnExcess() {
        writeColourClasses(folder_ / "more", 15, 300);
        const Arguments gate =
            model_ + Arguments{"--id", images_,        "--audit", folder_ / "more", "--scores",
                               "knn",  "--max-excess", "0.15",    "--json",         folder_ / "gate.json"};
        VERIFY_RAN(callCli(gate));
        for (unsigned seed = 0; seed < 25; ++seed) {
            QImage strange = scene(seed, 60, {64, 48});
            QPainter(&strange).fillRect(strange.rect(), QBrush(Qt::white, Qt::Dense3Pattern));
            save(strange, folder_ / "more/red" / ("strange" + std::to_string(seed) + ".png"));
        }
        const CliResult failed = callCli(gate);
        QCOMPARE(failed.exitCode, 3);
        VERIFY_CONTAINS(failed.err, "where chance gives");
        QCOMPARE(QJsonValue(
                     readJson(folder_ / "gate.json"))["issues"]["sets"][1]["foreign_share"]["beyond_chance"],
                 true);
    }

    void wrongCallsAreRefusedBeforeTheRun() {
        const std::vector<std::pair<Arguments, QString>> calls{
            {{"--max-excess", "0.01"}, "Give --audit and --id"},
            {{"--max-excess", "5"}, "such as 0.01"},
            {{"--clean-copy", images_ / "inside"}, "lies inside"},
            {{"--clean-copy", folder_.path()}, "there already"},
            {{"--kept", images_ / "red/5.png"}, "is an input"},
            {{"--own-head", "--relabel"}, "nothing to go by"},
            {{"--save", folder_ / "w.json"}, "ends in .oodscope"},
            {{"--fit-head", "--export-threshold", folder_ / "t.json"}, "own head"}};
        for (const auto& [flags, reason] : calls) {
            const CliResult result = callCli(score_ + flags);
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, reason);
        }
    }

    void aKilledRunResumesAndTwoProcessesShareTheCache() {
        REQUIRE_REAL_DATA();
        const ScratchFolder cache;
        const QByteArray usual = qgetenv("OODSCOPE_CACHE");
        qputenv("OODSCOPE_CACHE", cache.path().c_str());
        const auto restore = qScopeGuard([&] { qputenv("OODSCOPE_CACHE", usual); });
        const Arguments call =
            model_ + Arguments{"--audit", realData("cifar/cifar10-fit"), "--own-head", "--issues", "--csv"};
        VERIFY_RAN(callCli(call + Arguments{folder_ / "alone.csv", "--no-cache"}));

        QProcess killed;
        start(killed, call + Arguments{folder_ / "alone.csv"});
        const std::string whole = readFile(folder_ / "alone.csv");
        const auto hasChunk = [&] {
            return std::ranges::any_of(QDirListing(QString::fromStdString(cache.path()), {"*.oodchunk"},
                                                   QDirListing::IteratorFlag::Recursive),
                                       [](const auto&) { return true; });
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasChunk(), 60'000);
        killed.kill();
        killed.waitForFinished(-1);
        QVERIFY(readFile(folder_ / "alone.csv") == whole);

        QProcess other;
        start(other, call + Arguments{folder_ / "other.csv"});
        VERIFY_RAN(callCli(call + Arguments{folder_ / "resumed.csv", "--json", folder_ / "resumed.json"}));
        QVERIFY(other.waitForFinished(-1) && other.exitCode() == 0);
        QVERIFY(QJsonValue(readJson(folder_ / "resumed.json"))["run"]["from_cache"].toInt() > 0);
        QVERIFY(readFile(folder_ / "resumed.csv") == whole && readFile(folder_ / "other.csv") == whole);
    }
};

OODSCOPE_TEST(IssuesTest)

#include "issues_test.moc"
