#include "tests/app/cli_call.h"
#include "tests/support/class_folders.h"

#include <csignal>

using namespace oodscope::test;
namespace fs = std::filesystem;

class TrainCommandTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;

    Arguments training(const char* head, const char* out) const {
        return {"train",  "--data", folder_ / "classes", "--arch", "cnn",
                "--size", "12",     "--batch-size",      "16",     "--head",
                head,     "--out",  folder_ / out};
    }

private slots:
    void initTestCase() {
        writeClasses(folder_ / "classes", 60);
        writeClasses(folder_ / "test", 21, 500);
    }

    void proserIsMeasuredOnItsUnknownsAndItsThresholdCarriesOver() {
        const CliResult trained =
            callCli(training("proser", "p.safetensors") +
                    Arguments{"--epochs", "3", "--unknown", "grey", "--val", folder_ / "test", "--baseline",
                              folder_ / "b.safetensors", "--gamma", "0.5"});
        VERIFY_RAN(trained);
        VERIFY_CONTAINS(trained.err,
                        "120 images of 2 classes at 12x12 px, 42 more for validation, and 21 of unknown");
        VERIFY_CONTAINS(trained.err, "Epoch 3 of 3, linear");
        VERIFY_CONTAINS(trained.out, "Macro-F1");
        VERIFY_CONTAINS(QString::fromStdString(readFile(folder_ / "p.safetensors").substr(0, 9000)),
                        R"(\"gamma\":0.5)");

        VERIFY_RAN(callCli({"score", folder_ / "p.safetensors", "--id", folder_ / "test", "--hold-out",
                            "grey", "--scores", "proser", "--json", folder_ / "p.json", "--csv",
                            folder_ / "p.csv", "--export-threshold", folder_ / "t.json"}));
        const QJsonObject json = readJson(folder_ / "p.json");
        VERIFY_NEAR(json["open_set"][0]["openness"].toDouble(), 1 - std::sqrt(2 / 3.0), 1e-12);
        int unknown = 0;
        for (const CsvRow& row : readPlainCsv(folder_ / "p.csv")) {
            QCOMPARE(row["unknown"], row["score_proser"].toDouble() < 0 ? "1" : "0");
            unknown += row["role"] == "id" ? row["unknown"].toInt() : 0;
        }
        QCOMPARE(unknown, 1); // 42 − ⌈0.95 × 43⌉
        QCOMPARE(json["head"][0]["called_unknown"].toInt(), 1);
        VERIFY_RAN(callCli({"apply", folder_ / "t.json", folder_ / "p.safetensors", folder_ / "test"}));
        VERIFY_CONTAINS(
            callCli({"apply", folder_ / "t.json", folder_ / "b.safetensors", folder_ / "test"}).err,
            "another model");
    }

    void anEvidentialModelsBeliefAndUncertaintyFollowFromItsConfidence() {
        VERIFY_RAN(callCli(training("evidential", "e.safetensors") +
                           Arguments{"--epochs", "3", "--loss", "digamma", "--evidence", "exp"}));
        const CliResult scored =
            callCli({"score", folder_ / "e.safetensors", "--id", folder_ / "test", "--scores", "evidential",
                     "--json", folder_ / "e.json", "--csv", folder_ / "e.csv"});
        VERIFY_CONTAINS(scored.out, "Dirichlet's mean");
        std::vector<double> beliefs;
        std::vector<double> uncertainties;
        for (const CsvRow& row : readPlainCsv(folder_ / "e.csv")) {
            if (row["label"] == "grey") {
                uncertainties.push_back(-row["score_evidential"].toDouble());
                beliefs.push_back(row["confidence"].toDouble() - uncertainties.back() / 3);
            }
        }
        std::ranges::sort(beliefs);
        std::ranges::sort(uncertainties);
        const QJsonValue grey = readJson(folder_ / "e.json").value("head")[0]["classes"][1];
        QCOMPARE(grey["name"].toString(), "grey");
        VERIFY_NEAR(grey["belief"]["median"].toDouble(), beliefs.at(10), 1e-9);
        VERIFY_NEAR(grey["uncertainty"]["p5"].toDouble(), uncertainties.at(1), 1e-9);
        VERIFY_NEAR(grey["uncertainty"]["p95"].toDouble(), uncertainties.at(19), 1e-9);
    }

    void aKilledOrInterruptedTrainingEndsInTheSameFile() {
        const Arguments epochs{"--epochs", "25"};
        VERIFY_RAN(callCli(training("deconf-c", "whole.safetensors") + epochs));
        QStringList words;
        for (const fs::path& word : training("deconf-c", "cut.safetensors") + epochs) {
            words << QString::fromStdString(word);
        }
        for (const int signal : {SIGKILL, SIGINT}) {
            QProcess process;
            process.setReadChannel(QProcess::StandardError);
            process.start(OODSCOPE_CLI, words);
            QByteArray said;
            while (!said.contains("Epoch") && process.waitForReadyRead()) {
                said += process.readAll();
            }
            ::kill(static_cast<pid_t>(process.processId()), signal);
            QVERIFY(process.waitForFinished());
            QVERIFY(!fs::exists(folder_ / "cut.safetensors"));
            QCOMPARE(said.contains("Epoch 1 of"), signal == SIGKILL);
            QCOMPARE((said + process.readAll()).contains("train --resume"), signal == SIGINT);
        }
        VERIFY_RAN(callCli({"train", "--resume", folder_ / "cut.safetensors.resume"}));
        QVERIFY(readFile(folder_ / "cut.safetensors") == readFile(folder_ / "whole.safetensors"));
    }

    void aDryRunWritesNothing() {
        VERIFY_CONTAINS(callCli(training("linear", "dry.safetensors") + Arguments{"--dry-run"}).out,
                        "It would take about");
        QVERIFY(!fs::exists(folder_ / "dry.safetensors"));
    }

    void aWrongCallSaysWhy() {
        const Arguments linear = training("linear", "wrong.safetensors");
        const std::vector<std::pair<Arguments, const char*>> calls{
            {linear + Arguments{"--gamma", "1"}, "only --head proser"},
            {linear + Arguments{"--loss", "log"}, "only --head evidential"},
            {linear + Arguments{"--learning-rate", "nan"}, "Learning rate must be"},
            {linear + Arguments{"--learning-rate", "1e6"}, "diverged"},
            {linear + Arguments{"--from", folder_ / "x"}, "excludes"},
            {linear + Arguments{"--baseline", folder_ / "x"}, "not linear"},
            {{"train", "--resume", folder_ / "x.resume", "--epochs", "3"}, "excludes"},
            {{"train", "--resume", folder_ / "x.resume"}, "cannot be read"},
            {{"train", "--data", folder_ / "classes", "--head", "linear", "--out", folder_ / "x"},
             "--arch or --from"}};
        for (const auto& [arguments, cause] : calls) {
            const CliResult result = callCli(arguments);
            VERIFY_CONTAINS(result.err, cause);
            QCOMPARE(result.exitCode, 2);
        }
    }
};
OODSCOPE_TEST(TrainCommandTest)

#include "train_test.moc"
