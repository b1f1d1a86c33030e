#include "formats/model_file.h"
#include "formats/safetensors.h"
#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

class ApplyTest : public QObject {
    Q_OBJECT

    fs::path model_ = fixture("models/padded.th");
    ScratchFolder folder_;

    /// With preprocessing and a temperature that `apply` can know only from the file.
    CliResult exportWith(const Arguments& more, const char* file = "t.json") {
        return callCli(Arguments{"score", model_, "--id", folder_ / "id", "--audit", folder_ / "new",
                                 "--size", "12x14", "--mean", "0.3", "--bgr", "--temperature", "1.7", "--csv",
                                 folder_ / "score.csv", "--export-threshold", folder_ / file} +
                       more);
    }

    CliResult apply(const fs::path& model, const char* images = "new") {
        return callCli({"apply", folder_ / "t.json", model, folder_ / images, "--csv", folder_ / "apply.csv",
                        "--json", folder_ / "apply.json"});
    }

private slots:
    void initTestCase() {
        writeImages(folder_ / "fit", 150);
        writeImages(folder_ / "id", 120, 200);
        writeImages(folder_ / "new", 50, 400);
    }

    void itRepeatsEveryVerdict_data() {
        QTest::addColumn<QString>("score");
        QTest::addColumn<bool>("hasFit");
        for (const char* score : {"auto", "gen", "knn", "vim", "odin"}) {
            QTest::addRow("%s with fit", score) << score << true;
            QTest::addRow("%s without", score) << score << false;
        }
    }

    void itRepeatsEveryVerdict() {
        QFETCH(const QString, score);
        QFETCH(const bool, hasFit);
        VERIFY_RAN(exportWith(Arguments{"--scores", score.toStdString(), "--keep", "0.6", "--gen-gamma",
                                        "0.3", "--knn-k", "3", "--odin-t", "50", "--odin-epsilon", "0.01"} +
                              (hasFit ? Arguments{"--fit", folder_ / "fit"} : Arguments())));
        QVERIFY(readFile(folder_ / "t.json").find(folder_.path().string()) == std::string::npos);
        QVERIFY(readFile(folder_ / "t.json").find(model_.parent_path().string()) == std::string::npos);
        const QList<CsvRow> scored = readPlainCsv(folder_ / "score.csv");
        // Without a fit set, the id images are the ones that were fitted on.
        for (const char* set : hasFit ? std::vector{"new", "id"} : std::vector{"new"}) {
            VERIFY_RAN(apply(model_, set));
            const QList<CsvRow> applied = readPlainCsv(folder_ / "apply.csv");
            QCOMPARE(applied.size(), set == std::string("id") ? 120 : 50);
            int accepted = 0;
            for (const CsvRow& row : applied) {
                const CsvRow before = rowFor(scored, set, row["path"]);
                QCOMPARE(row["accepted"], before["accepted"]);
                QCOMPARE(row["confidence"], before["confidence"]);
                const double value = before["score_" + score].toDouble();
                VERIFY_NEAR(row["score_" + score].toDouble(), value, 1e-6 * std::abs(value));
                accepted += row["accepted"].toInt();
            }
            QVERIFY(accepted > 0 && accepted < applied.size());
        }
    }

    // Users hold such files. Add to these fixtures, and never write one again.
    void filesOfVersion1GiveTheVerdictsThatTheyGave_data() {
        QTest::addColumn<QString>("score");
        for (const char* score : {"auto", "gen", "knn", "mahalanobis", "vim", "odin"}) {
            QTest::newRow(score) << score;
        }
    }

    void filesOfVersion1GiveTheVerdictsThatTheyGave() {
        QFETCH(const QString, score);
        const fs::path kept = fixture("thresholds/v1");
        VERIFY_RAN(callCli({"apply", kept / (score.toStdString() + ".json"), model_, kept / "images", "--csv",
                            folder_ / "apply.csv"}));
        const QList<CsvRow> rows = readPlainCsv(folder_ / "apply.csv");
        const QList<CsvRow> recorded = readPlainCsv(kept / (score.toStdString() + ".csv"));
        QCOMPARE(recorded.size(), 6);
        for (const QString& column : {"score_" + score, QString("confidence"), QString("accepted")}) {
            const auto valueIn = [&](const CsvRow& row) { return row[column].toDouble(); };
            const auto [lowest, highest] = std::ranges::minmax(recorded, {}, valueIn);
            for (const CsvRow& before : recorded) {
                VERIFY_NEAR(valueIn(rowFor(rows, "images", before["path"])), valueIn(before),
                            0.01 * (valueIn(highest) - valueIn(lowest)));
            }
        }
    }

    void theWeightsCountAndNotTheFile() {
        VERIFY_RAN(exportWith({}));
        TensorFile weights = readModelFile(model_).weights;
        writeSafetensors(folder_ / "same.safetensors", weights);
        VERIFY_RAN(apply(folder_ / "same.safetensors"));
        const QList<CsvRow> scored = readPlainCsv(folder_ / "score.csv");
        const QList<CsvRow> applied = readPlainCsv(folder_ / "apply.csv");
        QCOMPARE(applied.size(), 50);
        for (const CsvRow& row : applied) {
            QCOMPARE(row["accepted"], rowFor(scored, "new", row["path"])["accepted"]);
        }

        const std::array<float, 5> otherBias{1, 0, 0, 0, 0};
        weights.tensors.at("module.linear.bias").bytes = std::as_bytes(std::span(otherBias));
        writeSafetensors(folder_ / "tuned.safetensors", weights);
        fs::remove(folder_ / "apply.csv");
        for (const fs::path& other : {folder_ / "tuned.safetensors", fixture("models/scripted.pt")}) {
            const CliResult result = apply(other);
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, "t.json");
            QVERIFY(result.out.isEmpty() && !fs::exists(folder_ / "apply.csv"));
        }
    }

    void whatCannotBeReadIsRejected() {
        VERIFY_RAN(exportWith({"--scores", "energy", "--threshold", "-1000"}));
        writeImages(folder_ / "mixed", 2);
        writeFile(folder_ / "mixed/empty.png", "");
        writeFile(folder_ / "mixed/README.md", "words");
        fs::create_symlink("nowhere", folder_ / "mixed/link.png");
        const CliResult result = apply(model_, "mixed");
        VERIFY_RAN(result);
        VERIFY_CONTAINS(result.out, "Accepted 2 and rejected 2, of which 2 failed");
        const QList<CsvRow> rows = readPlainCsv(folder_ / "apply.csv");
        QCOMPARE(rows.size(), 4);
        for (const CsvRow& row : rows) {
            const bool isReadable = row["path"].front().isDigit();
            QCOMPARE(row["accepted"], isReadable ? "1" : "0");
            QCOMPARE(row["problem"].isEmpty(), isReadable);
            QCOMPARE(row["score_energy"].isEmpty(), !isReadable);
        }
        QCOMPARE(rowFor(rows, "mixed", "empty.png")["problem"], "the file is empty");
    }

    void aFolderUnlikeIdIsPointedOut() {
        VERIFY_RAN(exportWith({"--scores", "knn", "--fit", folder_ / "fit"}));
        for (unsigned index = 0; index < 30; ++index) {
            writeNoise(folder_ / "bright" / (std::to_string(index) + ".png"), index, 230, 255);
        }
        for (const auto& [set, isUnlike] : {std::pair{"new", false}, std::pair{"bright", true}}) {
            const CliResult result = apply(model_, set);
            VERIFY_RAN(result);
            QCOMPARE(result.out.contains("far more often than ID was"), isUnlike);
            QCOMPARE(readJson(folder_ / "apply.json").value("sets")[0]["rejected_far_more_than_id"],
                     QJsonValue(isUnlike));
        }
    }

    void aThresholdNeverReplacesAnInputOfAWorkspace() {
        const fs::path classes = folder_ / "classes.json";
        VERIFY_RAN(exportWith({"--json", folder_ / "named.json"}));
        const QJsonArray names = QJsonValue(readJson(folder_ / "named.json"))["model"]["classes"].toArray();
        const std::string list = QJsonDocument(names).toJson().toStdString();
        writeFile(classes, list);
        VERIFY_RAN(exportWith({"--classes", classes, "--save", folder_ / "w.oodscope"}));

        const CliResult result = callCli({"score", folder_ / "w.oodscope", "--export-threshold", classes});
        QCOMPARE(readFile(classes), list);
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, "is an input");
        VERIFY_RAN(callCli({"score", folder_ / "w.oodscope", "--export-threshold", folder_ / "t.json"}));
    }

    void aPooledScoreIsNotExported() {
        for (const char* score : {"rtl", "rtl_pp", "rtl_online"}) {
            const CliResult result = exportWith({"--scores", score}, "rtl.json");
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, "cannot be exported");
            QVERIFY(result.out.isEmpty() && !fs::exists(folder_ / "rtl.json"));
        }
    }

    void aScoreThatIsUnknownOrLacksItsArraysIsRefused() {
        VERIFY_RAN(exportWith({"--scores", "energy"}));
        const QString text = QString::fromStdString(readFile(folder_ / "t.json"));
        for (const char* score : {"\"future\"", "\"knn\"", "\"rtl\""}) {
            writeFile(folder_ / "t.json", QString(text).replace("\"energy\"", score).toStdString());
            const CliResult result = apply(model_);
            QCOMPARE(result.exitCode, 2);
            QCOMPARE(result.out, "");
        }
    }
};
OODSCOPE_TEST(ApplyTest)

#include "apply_test.moc"
