#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

using namespace oodscope::test;
namespace fs = std::filesystem;

class CliTest : public QObject {
    Q_OBJECT

    fs::path model_ = fixture("models/padded.th");

private slots:
    void theCsvAndJsonAgree() {
        const ScratchFolder folder;
        const CliResult result = callCli({"demo", "--scores", "energy,all", "--keep", "0.9", "--csv",
                                          folder / "a.csv", "--json", folder / "a.json"});
        QCOMPARE(result.exitCode, 0);
        VERIFY_CONTAINS(result.out, "Accept when energy >=");
        QVERIFY(readFile(folder / "a.csv")
                    .starts_with("path,set,role,label,predicted,confidence,h,g,entropy,accepted,score_energy,"
                                 "score_auto,"));

        const QJsonObject json = readJson(folder / "a.json");
        const double threshold = json["verdict"]["threshold"].toDouble();
        const QList<CsvRow> rows = readPlainCsv(folder / "a.csv");
        QCOMPARE(rows.size(), 1600);
        int kept = 0;
        int right = 0;
        for (const CsvRow& row : rows) {
            QCOMPARE(row["accepted"], row["score_energy"].toDouble() >= threshold ? "1" : "0");
            VERIFY_NEAR(row["h"].toDouble() / row["g"].toDouble(), row["score_maxlogit"].toDouble(), 1e-4);
            VERIFY_NEAR(row["confidence"].toDouble(), 1 / (1 + std::exp(-row["score_msp"].toDouble())),
                        1e-12);
            QCOMPARE(row["entropy"].toDouble(), -row["score_entropy"].toDouble());
            QCOMPARE(row["decomposition"], "trained");
            kept += row["role"] == "id" && row["accepted"] == "1" ? 1 : 0;
            right += row["label"] == row["predicted"] ? 1 : 0;
        }
        QCOMPARE(kept, 901);
        QCOMPARE(json["sets"][1]["accuracy"].toDouble(), right / 1000.0);
        QCOMPARE(json["detection"].toArray().size(), json["scores"].toArray().size() * 3);
        QVERIFY(rows[0].contains("score_knn") && rows[0].contains("score_rtl"));
    }

    void oneFolderGivesARankingAndNoMadeUpFigures() {
        const ScratchFolder folder;
        writeImages(folder / "photos", 3);
        writeFile(folder / "photos/cut.png", readFile(folder / "photos/0.png").substr(0, 200));
        const CliResult result = callCli({"score", "--audit", folder / "photos", model_, "--csv",
                                          folder / "a.csv", "--json", folder / "a.json"});
        QCOMPARE(result.exitCode, 0);
        VERIFY_CONTAINS(result.out, "with --id");
        VERIFY_CONTAINS(result.out, "cut.png failed: the file ends early");
        const QJsonObject json = readJson(folder / "a.json");
        QVERIFY(json["sets"][0]["ece"].isNull() && json["verdict"]["threshold"].isNull());
        QCOMPARE(json["problems"][0]["path"].toString(), "cut.png");
        QCOMPARE(readPlainCsv(folder / "a.csv").at(0)["accepted"], "");
        QCOMPARE(readPlainCsv(folder / "a.csv").at(0)["decomposition"], "derived");
    }

    void namesStayTextInTheCsv() {
        const ScratchFolder folder;
        for (const char* name : {"=1+1.png", "a,\"b\".png", "한글 é.png"}) {
            writeNoise(folder / "@set" / name, 0);
        }
        fs::copy(folder / "@set/=1+1.png", folder / "@set/\xff.png");
        QCOMPARE(callCli({"score", model_, "--audit", folder / "@set", "--csv", folder / "a.csv", "--json",
                          folder / "a.json"})
                     .exitCode,
                 0);
        const std::string csv = readFile(folder / "a.csv");
        for (const char* start :
             {"\n'=1+1.png,'@set,audit,", "\n\"a,\"\"b\"\".png\",", "\n한글 é.png,", "\n\uFFFD.png,"}) {
            QVERIFY2(csv.find(start) != std::string::npos, start);
        }
        QCOMPARE(readJson(folder / "a.json")["sets"][0]["name"].toString(), "@set");
    }

    void wrongCallsExitWithTwoAndSayWhy() {
        const ScratchFolder folder;
        writeImages(folder / "a", 1);
        const fs::path set = folder / "a";
        const fs::path file = folder / "t.json";
        const std::vector<std::pair<Arguments, QString>> calls{
            {{"score", model_}, "--audit"},
            {{"score", "--audit", set}, "model is required"},
            {{"score", folder / "absent.pt", "--id", set}, "absent.pt"},
            {{"score", model_, "--id", folder / "absent"}, "absent"},
            {{"score", model_, "--id", set, "--keep", "95"}, "such as 0.95"},
            {{"score", model_, "--id", set, "--scores", "odn"}, "The scores are auto, msp"},
            {{"score", model_, "--id", set, "--mean", "1,0"}, "three numbers"},
            {{"score", model_, "--id", set, "--size", "0"}, "size must be"},
            {{"score", model_, "--id", set, "--csv", folder / "absent/a.csv"}, "does not exist"},
            {{"score", model_, "--id", set, "--scores", "gen,deconf_h"}, "deconf_h is not available"},
            {{"score", model_, "--audit", set, "--scores", "knn"}, "knn is not available"},
            {{"score", model_, "--id", set, "--gen-m", "1.5"}, "whole number"},
            {{"score", model_, "--id", set, "--rtl-base", "gem"}, "must be one of msp"},
            {{"score", model_, "--id", set, "--keep", "0.9", "--max-error", "0.1"}, "excludes"},
            {{"score", model_, "--id", set, "--outlier-cost", "2"}, "--outlier-rate"},
            {{"score", model_, "--id", set, "--outlier-rate", "0.1"}, "needs ID images and outliers"},
            {{"score", model_, "--id", set, "--pick-best"}, "needs ID images and outliers"},
            {{"score", model_, "--id", set, "--max-error", "0.1"}, "needs labelled"},
            {{"score", model_, "--id", set, "--temperature", "fit"}, "needs labelled"},
            {{"score", model_, "--id", set, "--temperature", "1,5"}, "give fit, or a number"},
            {{"score", model_, "--id", set, "--hold-out", "cat"}, "named cat"},
            {{"score", model_, "--audit", set, "--split", "0.5"}, "--id"},
            {{"score", model_, "--id", set, "--against", folder / "absent.pt"}, "absent.pt"},
            {{"score", model_, "--id", set, "--against-size", "32"}, "requires --against"},
            {{"score", model_, "--id", set, "--export-threshold", file}, "at least 19"},
            {{"score", model_, "--id", set, "--export-threshold", folder / "t.pt"}, "ends in .json"},
            {{"demo", "--json", file, "--export-threshold", folder / "./t.json"}, "the same file"},
            {{"apply", file, model_, set, "--json", file}, "which is an input"},
            {{"apply", file, model_, set}, "t.json cannot be read"},
            {{"train", "--data", set, "--head", "linear", "--arch", "resnet8", "--out", folder / "m"},
             "for each class"}};
        for (const auto& [arguments, cause] : calls) {
            const CliResult result = callCli(arguments);
            VERIFY_CONTAINS(result.err, cause);
            QCOMPARE(result.exitCode, 2);
            QCOMPARE(result.out, "");
        }
    }

    void aTrainedModelKnowsItsClassesAndTellsThemApart_data() {
        QTest::addColumn<QString>("title");
        QTest::newRow("linear") << "linear";
        QTest::newRow("deconf-c") << "DeConf-C";
    }

    void aTrainedModelKnowsItsClassesAndTellsThemApart() {
        QFETCH(const QString, title);
        const ScratchFolder folder;
        for (unsigned index = 0; index < 40; ++index) {
            const fs::path split = folder / (index < 24 ? "train" : "test");
            writeNoise(split / "dark" / (std::to_string(index) + ".png"), index, 0, 120);
            writeNoise(split / "light" / (std::to_string(index) + ".png"), 100 + index, 130, 255);
        }
        const fs::path model = folder / "model.safetensors";
        QCOMPARE(callCli({"train", "--data", folder / "train", "--head", QTest::currentDataTag(), "--arch",
                          "resnet8", "--size", "12x16", "--epochs", "40", "--out", model})
                     .exitCode,
                 0);
        const QString info = callCli({"info", model}).out;
        VERIFY_CONTAINS(info, title);
        VERIFY_CONTAINS(info, "12x16 px");
        VERIFY_CONTAINS(info, "dark, light");
        QCOMPARE(callCli({"score", model, "--id", folder / "test", "--json", folder / "a.json"}).exitCode, 0);
        QCOMPARE(readJson(folder / "a.json")["sets"][0]["accuracy"].toDouble(), 1.0);
    }
};
OODSCOPE_TEST(CliTest)

#include "cli_test.moc"
