#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

using namespace oodscope::test;
namespace fs = std::filesystem;

// Each flag that stands for a setting of the window reaches the figures.
class SettingsTest : public QObject {
    Q_OBJECT

    fs::path model_ = fixture("models/padded.th");
    ScratchFolder folder_;
    QJsonValue json_;
    QList<CsvRow> rows_;

    CliResult call(const Arguments& arguments) {
        const CliResult result =
            callCli(arguments + Arguments{"--csv", folder_ / "a.csv", "--json", folder_ / "a.json"});
        json_ = readJson(folder_ / "a.json");
        rows_ = readPlainCsv(folder_ / "a.csv");
        return result;
    }

    CliResult score(const Arguments& more) {
        return call(Arguments{"score", model_, "--id", folder_ / "id"} + more);
    }

private slots:
    void initTestCase() {
        for (unsigned label = 0; label < 5; ++label) {
            writeImages(folder_ / "id" / std::to_string(label), 30, 100 * label);
        }
    }

    void goals() {
        VERIFY_RAN(score({"--scores", "gen", "--keep", "0.9"}));
        const double onAverage = json_["verdict"]["threshold"].toDouble();
        VERIFY_RAN(score({"--scores", "gen", "--keep-confidently", "0.9"}));
        QVERIFY(json_["verdict"]["threshold"].toDouble() < onAverage);
        QCOMPARE(json_["sets"][0]["held_out"]["basis"].toString(), "cross-validated");

        VERIFY_CONTAINS(score({"--max-error", "0.1"}).out, "There is no threshold.");
        QVERIFY(json_["verdict"]["threshold"].isNull());
        QCOMPARE(score({"--max-error", "0.1", "--export-threshold", folder_ / "t.json"}).exitCode, 2);

        VERIFY_RAN(call({"demo", "--outlier-rate", "0.2"}));
        const double lenient = json_["verdict"]["threshold"].toDouble();
        VERIFY_RAN(call({"demo", "--outlier-cost", "4", "--outlier-rate", "0.2"}));
        QCOMPARE(json_["verdict"]["goal"].toObject(),
                 (QJsonObject{{"kind", "least_cost"}, {"outlier_rate", 0.2}, {"outlier_cost", 4}}));
        QVERIFY(json_["verdict"]["threshold"].toDouble() > lenient);
    }

    // With M = 1 and γ = 1, GEN is −p(1 − p) of the largest probability.
    void scoreParameters() {
        VERIFY_RAN(score({"--scores", "gen,rtl", "--gen-m", "1", "--gen-gamma", "1", "--rtl-base", "energy",
                          "--hold-out", "4"}));
        QCOMPARE(rows_.size(), 150);
        for (const CsvRow& row : rows_) {
            const double largest = row["confidence"].toDouble();
            VERIFY_NEAR(row["score_gen"].toDouble(), -largest * (1 - largest), 1e-12);
        }
        QCOMPARE(json_["scores"][0]["parameters"].toObject(), (QJsonObject{{"gen_gamma", 1}, {"gen_m", 1}}));
        QCOMPARE(json_["scores"][1]["parameters"]["rtl_base"].toString(), "energy");
    }

    void aTemperatureChangesConfidenceAndNoVerdict() {
        VERIFY_RAN(score({}));
        const QList<CsvRow> plain = rows_;
        QVERIFY(json_["sets"][0]["at_temperature"].isNull());
        VERIFY_RAN(score({"--temperature", "fit", "--binning", "equal-count", "--bins", "5"}));
        QVERIFY(json_["temperature"]["value"].toDouble() > 1);
        for (qsizetype index = 0; index < plain.size(); ++index) {
            QCOMPARE(rows_[index]["accepted"], plain[index]["accepted"]);
            QVERIFY(rows_[index]["confidence"].toDouble() < plain[index]["confidence"].toDouble());
        }
        const QJsonValue set = json_["sets"][0];
        QVERIFY(set["at_temperature"]["cross_fitted"].toBool());
        QVERIFY(set["at_temperature"]["nll"].toDouble() < set["nll"].toDouble());
        QCOMPARE(set["reliability"][4]["images"].toInt(), 30);
    }

    void oneFolderGivesFitIdAndOutliers() {
        const Arguments derived{"--hold-out", "4/",          "--split",
                                "0.4",        "--stand-ins", "uniform-noise,shuffled-patches"};
        VERIFY_RAN(score(derived));
        QStringList sets;
        for (const QJsonValue set : json_["sets"].toArray()) {
            sets << set["role"].toString() + " " + set["origin"].toString() +
                        (set["origin"] == "part" ? " " + QString::number(set["scored"].toInt()) : "");
        }
        sets.sort();
        QCOMPARE(sets,
                 (QStringList{"fit part 48", "id part 72", "ood part 30", "ood stand-in", "ood stand-in"}));
        const auto paths = [this] {
            QStringList all;
            for (const CsvRow& row : rows_) {
                all << row["path"];
            }
            return all;
        };
        const QStringList first = paths();
        VERIFY_RAN(score(derived));
        QCOMPARE(paths(), first);
        VERIFY_RAN(score(derived + Arguments{"--seed", "1"}));
        QVERIFY(paths() != first);

        VERIFY_RAN(score({"--hold-out", "2/7.png"}));
        QCOMPARE(rows_.back()["role"] + rows_.back()["path"], "ood2/7.png");
    }

    void aSecondModelGivesWhatItGivesAlone() {
        const Arguments derived{"--hold-out", "4", "--split", "0.4", "--scores", "knn"};
        const fs::path other = fixture("models/deconf_c.safetensors");
        VERIFY_RAN(call(Arguments{"score", other, "--size", "20", "--id", folder_ / "id"} + derived));
        const QJsonValue alone = json_["detection"];
        VERIFY_RAN(score(derived + Arguments{"--against", other, "--against-size", "20"}));
        QCOMPARE(json_["against"]["detection"], alone);
        QVERIFY(json_["detection"] != alone);

        VERIFY_RAN(call({"demo", "--against-twin", "--scores", "gen"}));
        QCOMPARE(json_["against"]["model"]["head"].toString(), "linear");
        QCOMPARE(json_["against"]["detection"].toArray().size(), 3);
    }

    void theBestScoreGivesTheVerdict() {
        VERIFY_RAN(call({"demo", "--pick-best", "--scores", "deconf_g,deconf_h", "--export-threshold",
                         folder_ / "t.json"}));
        QCOMPARE(json_["picked"]["candidates"].toInt(), 2);
        QCOMPARE(json_["verdict"]["score"].toString(), "deconf_h");
        const QJsonValue exported = readJson(folder_ / "t.json");
        QCOMPARE(exported["score"]["id"].toString(), "deconf_h");
        QCOMPARE(exported["cut"], json_["verdict"]["threshold"]);
        QCOMPARE(exported["sets"][2]["held_out"]["basis"].toString(), "reporting half");
        const QJsonValue row = json_["detection"][0];
        QVERIFY(row["auroc_interval"][0].toDouble() < row["auroc"].toDouble());
        QVERIFY(row["auroc_interval"][1].toDouble() > row["auroc"].toDouble());
    }

    // Enough images are found, so it shows only once they have failed.
    void aScoreThatTurnsOutUnavailableIsAnError() {
        for (int index = 0; index < 100; ++index) {
            writeFile(folder_ / "broken" / (std::to_string(index) + ".png"), "");
        }
        const Arguments sets{"score", model_, "--fit", folder_ / "broken", "--audit", folder_ / "id"};
        const CliResult named = callCli(sets + Arguments{"--scores", "gen,knn"});
        QCOMPARE(named.exitCode, 2);
        VERIFY_CONTAINS(named.err, "knn is not available");
        VERIFY_RAN(call(sets + Arguments{"--scores", "all"}));
        QVERIFY(json_["unavailable_scores"]["knn"].isString());
        QVERIFY(rows_[0].contains("score_gen") && !rows_[0].contains("score_knn"));
        QVERIFY(!rows_[0].contains("score_odin"));
    }
};
OODSCOPE_TEST(SettingsTest)

#include "settings_test.moc"
