#include "tests/app/cli_call.h"

using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

const fs::path detr = fixture("detectors/detr");
const fs::path images = fixture("detectors/images");
const fs::path labels = fixture("detectors/annotations.json");

QJsonObject firstSetIn(const fs::path& file) {
    return readJson(file)["sets"].toArray().first().toObject();
}

} // namespace

class DetectorCliTest : public QObject {
    Q_OBJECT

private slots:
    void resultsAndWorkspacesGiveTheModelsFigures() {
        const ScratchFolder out;
        const Arguments settings{"--labels", labels, "--box-score", "0.4", "--box-iou", "0.6"};
        VERIFY_RAN(callCli(Arguments{"score", detr, "--id", images, "--json", out / "model.json", "--boxes",
                                     out / "results.json", "--save", out / "model.oodscope"} +
                           settings));
        const QJsonObject expected = firstSetIn(out / "model.json");
        QVERIFY(expected["d_ece"].toDouble() > 0 && expected["ap"].toDouble() > 0 &&
                !expected.contains("ece"));
        VERIFY_RAN(callCli(Arguments{"score", out / "results.json", "--json", out / "1.json", "--save",
                                     out / "results.oodscope"} +
                           settings));
        VERIFY_RAN(callCli({"score", out / "model.oodscope", "--json", out / "2.json"}));
        VERIFY_RAN(callCli({"score", out / "results.oodscope", "--json", out / "3.json"}));
        for (const char* name : {"1.json", "2.json", "3.json"}) {
            VERIFY_NEAR(firstSetIn(out / name)["d_ece"].toDouble(), expected["d_ece"].toDouble(), 1e-12);
            VERIFY_NEAR(firstSetIn(out / name)["ap"].toDouble(), expected["ap"].toDouble(), 1e-12);
        }
        const CliResult beside =
            callCli({"score", detr, "--id", images, "--labels", labels, "--against", out / "results.json"});
        VERIFY_RAN(beside);
        VERIFY_CONTAINS(beside.out, "If results was trained on these images");
    }

    void aThresholdFileCarriesTheCalibrator() {
        const ScratchFolder out;
        VERIFY_RAN(
            callCli({"score", detr, "--id", images, "--labels", labels, "--stand-ins", "uniform-noise",
                     "--calibrator", "platt", "--box-score", "0.35", "--export-threshold", out / "gate.json",
                     "--json", out / "figures.json", "--report", out / "report.html"}));
        VERIFY_CONTAINS(QString::fromStdString(readFile(out / "report.html")), "<td>Isotonic");
        QCOMPARE(readJson(out / "figures.json")["detection"].toArray().size(), 1);
        const QJsonObject fitted = readJson(out / "gate.json")["boxes"].toObject()["fitted"].toObject();
        QCOMPARE(fitted, readJson(out / "figures.json")["boxes"].toObject()["fitted"].toObject());
        // The export of the same weights passes for the model.
        for (const fs::path& model : {detr, fixture("detectors/detr.pt")}) {
            VERIFY_RAN(callCli({"apply", out / "gate.json", model, images, "--boxes", out / "boxes.csv"}));
            const QList<CsvRow> rows = readPlainCsv(out / "boxes.csv");
            QVERIFY(rows.size() > 50 &&
                    std::ranges::any_of(rows, [](const CsvRow& row) { return row["class"] == "tile"; }));
            for (const CsvRow& row : rows) {
                const double score = row["score"].toDouble();
                QVERIFY(score >= 0.35);
                VERIFY_NEAR(row["confidence"].toDouble(),
                            1 / (1 + std::exp(-fitted["slope"].toDouble() * std::log(score / (1 - score)) -
                                              fitted["bias"].toDouble())),
                            1e-9);
            }
        }
        VERIFY_CONTAINS(callCli({"apply", out / "gate.json", fixture("detectors/sigmoid.onnx"), images}).err,
                        "another model");
    }

    void trainsAndShifts() {
        const ScratchFolder out;
        VERIFY_RAN(callCli({"train", "--head", "cal-detr", "--from", detr, "--data", images, "--labels",
                            labels, "--epochs", "1", "--out", out / "tuned.safetensors"}));
        VERIFY_RAN(callCli({"shift", out / "tuned.safetensors", "--id", images, "--labels", labels, "--json",
                            out / "shift.json"}));
        QVERIFY(readJson(out / "shift.json")["mixed"].toObject()["d_ece"].toDouble() > 0);
    }

    void wrongCallsSayWhatToDo() {
        const fs::path results = fixture("detectors/coco-results.json");
        const std::vector<std::pair<Arguments, QString>> calls{
            {{"score", results}, "with --labels"},
            {{"score", results, "--labels", fixture("detectors/coco.json"), "--keep", "0.9"},
             "--keep needs a model"},
            {{"info", results}, "no model"},
            {{"score", detr, "--id", images, "--labels", fixture("detectors/coco.json")},
             "give a class list"},
            {{"score", results, "--labels", fixture("detectors/coco.json"), "--id", fixture("images")},
             "must be the end of one image's path"},
            {{"score", detr, "--id", images, "--calibrator", "platt"}, "needs COCO annotations"},
            {{"score", detr, "--id", images, "--box-iou", "50"}, "IoU"},
            {{"score", detr, "--id", images, "--fit-head"}, "labels are boxes"},
            {{"score", detr, "--id", images, "--labels", labels, "--boxes", labels}, "input"},
            {{"demo", "--box-score", "0.5"}, "needs a detector"},
            {{"train", "--head", "cal-detr", "--from", detr, "--data", images, "--dry-run"},
             "COCO annotations"}};
        for (const auto& [arguments, message] : calls) {
            const CliResult result = callCli(arguments);
            VERIFY_CONTAINS(result.err, message);
            QCOMPARE(result.exitCode, 2);
        }
    }
};

OODSCOPE_TEST(DetectorCliTest)

#include "detector_test.moc"
