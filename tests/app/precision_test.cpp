#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

#include <QScopeGuard>

using namespace oodscope::test;
namespace fs = std::filesystem;

class PrecisionTest : public QObject {
    Q_OBJECT

    fs::path model_ = fixture("models/padded.th");
    Arguments stated_{"--size", "16", "--mean", "0.3", "--std", "0.3"};
    Arguments int8_{"--precision", "int8"};
    ScratchFolder folder_;
    Arguments files_{"--csv", folder_ / "out.csv", "--json", folder_ / "out.json"};
    Arguments sets_{"--id", folder_ / "id", "--audit", folder_ / "new"};

    CliResult score(const Arguments& more) {
        return callCli(Arguments{"score", model_} + stated_ + files_ + more);
    }
    QJsonObject model() { return readJson(folder_ / "out.json")["model"].toObject(); }
    QJsonObject check() { return model()["precision_check"].toObject(); }
    int fromCache() { return readJson(folder_ / "out.json")["run"].toObject()["from_cache"].toInt(); }

    QStringList column(const QString& name) {
        QStringList cells;
        for (const CsvRow& row : readPlainCsv(folder_ / "out.csv")) {
            if (row["set"] == "new") {
                cells << row[name];
            }
        }
        return cells;
    }

private slots:
    void initTestCase() {
        writeImages(folder_ / "id", 900);
        writeImages(folder_ / "new", 60, 1000);
        writeImages(folder_ / "few", 10, 2000);
        for (unsigned index = 0; index < 60; ++index) {
            writeNoise(folder_ / "bright" / (std::to_string(index) + ".png"), index, 230);
        }
        if (const CliResult result = score(sets_ + int8_ + Arguments{"--no-cache"});
            result.err.contains("VNNI")) {
            QSKIP(qPrintable(result.err));
        }
    }

    void itIsCheckedRecordedAndCachedApart() {
        VERIFY_RAN(score(sets_));
        QCOMPARE(model()["precision"], "fp32");
        QVERIFY(model()["precision_check"].isNull());
        const QStringList exact = column("confidence");

        const CliResult result =
            score(sets_ + int8_ + Arguments{"--issues", "--report", folder_ / "out.html"});
        VERIFY_RAN(result);
        QCOMPARE(fromCache(), 0);
        QCOMPARE(model()["precision"], "int8");
        QCOMPARE(column("precision"), QStringList(60, "int8"));
        QCOMPARE(check()["calibration_images"], 256);
        QCOMPARE(check()["checked_images"], 512);
        QVERIFY(check()["same_top_class"].toInt() > 490 && !check()["poor"].toBool());
        QVERIFY(check()["logit_error"].toDouble() > 0 && check()["logit_error"].toDouble() < 0.05);
        VERIFY_CONTAINS(result.out, "int8, calibrated on 256 images. On 512 others");
        VERIFY_CONTAINS(QString::fromStdString(readFile(folder_ / "out.html")), "int8, calibrated on 256");
        const QStringList reduced = column("confidence");
        QVERIFY(reduced != exact);
        for (qsizetype index = 0; index < exact.size(); ++index) {
            VERIFY_NEAR(reduced[index].toDouble(), exact[index].toDouble(), 0.05);
        }

        VERIFY_RAN(score(sets_ + int8_));
        QCOMPARE(fromCache(), 960);
        // Another calibration gives other outputs for the same files.
        VERIFY_RAN(score(Arguments{"--audit", folder_ / "new"} + int8_));
        QCOMPARE(fromCache(), 0);
        QVERIFY(column("confidence") != reduced);
    }

    void outliersAndCoresPlayNoPart() {
        VERIFY_RAN(score(Arguments{"--audit", folder_ / "new", "--no-cache"} + int8_));
        const QJsonObject alone = check();
        const QStringList confidence = column("confidence");
        const QByteArray cores = qgetenv("OMP_NUM_THREADS");
        const auto restore = qScopeGuard([&] { qputenv("OMP_NUM_THREADS", cores.isEmpty() ? "2" : cores); });
        qputenv("OMP_NUM_THREADS", "1");
        VERIFY_RAN(
            score(Arguments{"--ood", folder_ / "bright", "--audit", folder_ / "new", "--no-cache"} + int8_));
        QCOMPARE(check(), alone);
        QCOMPARE(column("confidence"), confidence);

        const CliResult tooFew =
            score(Arguments{"--ood", folder_ / "bright", "--audit", folder_ / "few"} + int8_);
        VERIFY_RAN(tooFew);
        QCOMPARE(model()["precision"], "fp32");
        VERIFY_CONTAINS(tooFew.out, "24 images or more that are not outliers");
    }

    void aWorkspaceAndAThresholdFileRepeatIt() {
        fs::copy(folder_ / "id", folder_ / "growing");
        VERIFY_RAN(score(Arguments{"--id", folder_ / "growing", "--audit", folder_ / "new", "--no-cache",
                                   "--keep", "0.6", "--save", folder_ / "w.oodscope", "--export-threshold",
                                   folder_ / "t.json"} +
                         int8_));
        const QJsonObject first = check();
        const QStringList confidence = column("confidence");
        const QStringList accepted = column("accepted");
        QCOMPARE(readJson(folder_ / "t.json")["model"].toObject()["precision"], "int8");

        VERIFY_RAN(
            callCli(Arguments{"apply", folder_ / "t.json", model_, folder_ / "new", "--no-cache"} + files_));
        QCOMPARE(check(), first);
        QCOMPARE(column("confidence"), confidence);
        QCOMPARE(column("accepted"), accepted);

        // A fresh sample would take in some of these.
        writeImages(folder_ / "growing" / "more", 100, 3000);
        VERIFY_RAN(callCli(Arguments{"score", folder_ / "w.oodscope", "--no-cache"} + files_));
        QCOMPARE(check(), first);
        QCOMPARE(column("confidence"), confidence);

        VERIFY_RAN(callCli(Arguments{"score", folder_ / "w.oodscope", "--precision", "fp32"} + files_));
        QCOMPARE(model()["precision"], "fp32");

        qputenv("ONEDNN_MAX_CPU_ISA", "AVX2");
        const auto restore = qScopeGuard([] { qunsetenv("ONEDNN_MAX_CPU_ISA"); });
        const CliResult applied = callCli({"apply", folder_ / "t.json", model_, folder_ / "new"});
        QCOMPARE(applied.exitCode, 2);
        VERIFY_CONTAINS(applied.err, "its cut holds for no other precision");
        const CliResult reopened = callCli(Arguments{"score", folder_ / "w.oodscope", "--no-cache"} + files_);
        VERIFY_CONTAINS(reopened.out, "VNNI");
        QCOMPARE(model()["precision"], "fp32");
    }

    void auditedImagesGiveWayToIdImages() {
        writeImages(folder_ / "some", 100, 3000);
        VERIFY_RAN(score(Arguments{"--id", folder_ / "some", "--no-cache"} + int8_));
        const QJsonObject alone = check();
        VERIFY_RAN(
            score(Arguments{"--audit", folder_ / "id", "--no-cache", "--save", folder_ / "first.oodscope"} +
                  int8_));
        VERIFY_RAN(callCli(
            Arguments{"score", folder_ / "first.oodscope", "--id", folder_ / "some", "--no-cache"} + files_));
        QCOMPARE(check(), alone);
    }

    void whatCannotBeHadIsRefused() {
        const CliResult halved = score(sets_ + Arguments{"--precision", "bf16", "--device", "cpu"});
        QCOMPARE(halved.exitCode, 2);
        VERIFY_CONTAINS(halved.err, "bf16 needs a CUDA GPU");
        const CliResult exported =
            callCli(Arguments{"score", fixture("exported/plain.onnx")} + sets_ + int8_);
        QCOMPARE(exported.exitCode, 2);
        VERIFY_CONTAINS(exported.err, "run in fp32");
    }
};

OODSCOPE_TEST(PrecisionTest)

#include "precision_test.moc"
