#include "pipeline/workspace.h"
#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

/// What `score WORKSPACE` keeps, and what it lets go.
class ReopeningTest : public QObject {
    Q_OBJECT

    std::optional<ScratchFolder> folder_;

    fs::path file(const char* name) const { return *folder_ / name; }

    CliResult score(const Arguments& more) const {
        return callCli(Arguments{"score", fixture("models/padded.th"), "--size", "12x14", "--fit",
                                 file("fit"), "--id", file("id"), "--csv", file("first.csv")} +
                       more);
    }

    CliResult reopen(const Arguments& more = {}) const {
        return callCli(Arguments{"score", file("w.oodscope"), "--csv", file("again.csv")} + more);
    }

    /// A fitted score's last digits depend on the blocks that it was worked out in.
    bool givesTheSame() const {
        const auto agree = [](const QString& one, const QString& other) {
            const double value = one.toDouble();
            return one == other || std::abs(value - other.toDouble()) < 1e-5 * std::abs(value);
        };
        return std::ranges::equal(
            readPlainCsv(file("first.csv")), readPlainCsv(file("again.csv")),
            [&](const CsvRow& one, const CsvRow& other) { return std::ranges::equal(one, other, agree); });
    }

    void change(const std::function<void(Setup&)>& edit) const {
        Workspace workspace(file("w.oodscope"), Workspace::Mode::Open);
        Setup setup = workspace.setup();
        edit(setup);
        workspace.save(setup);
    }

private slots:
    void init() {
        folder_.emplace();
        writeImages(file("fit"), 40);
        writeImages(file("id"), 40, 200);
    }

    void aFixedCutLastsAsLongAsItsStatistics_data() {
        QTest::addColumn<bool>("isFitted");
        QTest::newRow("knn") << true;
        QTest::newRow("energy") << false;
        QTest::newRow("scale") << false;
    }

    void aFixedCutLastsAsLongAsItsStatistics() {
        QFETCH(const bool, isFitted);
        const Arguments chosen{"--scores", QTest::currentDataTag()};
        const Arguments fixed = chosen + Arguments{"--threshold", "1000"};
        VERIFY_RAN(score(fixed + Arguments{"--save", file("w.oodscope")}));
        VERIFY_RAN(reopen());
        QVERIFY(givesTheSame());

        writeImages(file("fit"), 60);
        VERIFY_RAN(score(isFitted ? chosen : fixed));
        const CliResult result = reopen();
        QVERIFY(givesTheSame());
        QCOMPARE(result.out.contains("has been reset"), isFitted);
    }

    void aFixedCutOutlastsAHoldOutFromSingleFiles() {
        Arguments call{"score", fixture("models/padded.th"), "--size", "12x14"};
        for (const char* kind : {"cat", "dog"}) {
            writeImages(file(kind), 30, kind[0]);
            for (const fs::directory_entry& image : fs::directory_iterator(file(kind))) {
                call = call + Arguments{"--id", image.path()};
            }
        }
        VERIFY_RAN(callCli(call + Arguments{"--hold-out", "dog", "--threshold", "1000", "--save",
                                            file("w.oodscope"), "--json", file("first.json")}));
        VERIFY_RAN(reopen({"--json", file("again.json")}));
        QCOMPARE(readJson(file("again.json"))["verdict"], readJson(file("first.json"))["verdict"]);
    }

    void aHeldOutImageDoesNotLeaveItsRowToANamesake() {
        writeImages(file("id/a"), 1);
        writeImages(file("id/b"), 1);
        fs::remove(file("id/0.png"));
        writeFile(file("labels.csv"), "path,label\n0.png,1\n1.png,2\n");
        VERIFY_RAN(callCli({"score", fixture("models/padded.th"), "--size", "12x14", "--id", file("id"),
                            "--labels", file("labels.csv"), "--hold-out", "a", "--csv", file("first.csv")}));
        const QList<CsvRow> rows = readPlainCsv(file("first.csv"));
        QCOMPARE(rowFor(rows, "id", "1.png")["label"], "2");
        QCOMPARE(rowFor(rows, "id", "b/0.png").value("label", "no row"), "");
    }

    void aThresholdFileIsReadAgain() {
        VERIFY_RAN(score({"--scores", "energy", "--keep", "0.5", "--export-threshold", file("t.json"),
                          "--save", file("w.oodscope")}));
        change([&](Setup& setup) { setup.thresholdFile = file("t.json"); });
        VERIFY_RAN(score({"--scores", "gen", "--keep", "0.9", "--export-threshold", file("t.json")}));
        VERIFY_RAN(reopen());
        const auto verdictsIn = [&](const char* name) {
            QStringList verdicts;
            for (const CsvRow& row : readPlainCsv(file(name))) {
                verdicts << row["accepted"];
            }
            return verdicts;
        };
        QCOMPARE(verdictsIn("again.csv"), verdictsIn("first.csv"));
        VERIFY_CONTAINS(verdictsIn("again.csv").join(""), "01");
    }

    void namingTheSameHeadKeepsTheTemperature() {
        VERIFY_RAN(score({"--temperature", "2", "--save", file("w.oodscope")}));
        VERIFY_RAN(reopen({"--own-head"}));
        QVERIFY(givesTheSame());
    }

    void anotherClassListEndsAMapping() {
        VERIFY_RAN(score({"--save", file("w.oodscope"), "--json", file("a.json")}));
        change([](Setup& setup) { setup.labelMapping = {{"cat", 1}}; });
        std::string names;
        for (auto left = QJsonValue(readJson(file("a.json")))["model"]["classes"].toArray().size(); left > 0;
             --left) {
            names += "kind" + std::to_string(left) + "\n";
        }
        writeFile(file("classes.txt"), names);
        VERIFY_RAN(reopen({"--classes", file("classes.txt"), "--save", file("next.oodscope")}));
        QVERIFY(Workspace(file("next.oodscope"), Workspace::Mode::Open).setup().labelMapping.empty());
    }

    void marksAreNotLeftBehindByAShard() {
        VERIFY_RAN(score({"--save", file("w.oodscope")}));
        Workspace(file("w.oodscope"), Workspace::Mode::Open).edit({{file("id/0.png"), Mark{Decision::Drop}}});
        const CliResult result =
            callCli({"score", file("w.oodscope"), "--shard", "1/1", "--save", file("s.oodscope")});
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, "review marks");
    }
};

OODSCOPE_TEST(ReopeningTest)

#include "reopening_test.moc"
