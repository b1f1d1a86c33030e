#include "core/check_images.h"
#include "pipeline/inspection.h"
#include "pipeline/session.h"
#include "pipeline/threshold_file.h"
#include "tests/app/cli_call.h"
#include "tests/support/image_folder.h"

#include <QRegularExpression>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

bool pythonHas(const std::string& module) {
    return callProgram("python3", {"-c", "import " + module}).exitCode == 0;
}

template <typename Values>
void append(std::string& bytes, const Values& values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
}

} // namespace

// The Python in docs/threshold-file.md, as it stands on the page.
class NumpyExampleTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;

    CliResult runExample(const char* task) {
        return callProgram("python3", {fixture("../app/run_example.py"), task, folder_.path()});
    }

    /// The pixels and outputs of the check images, then of a folder's, in place of a network in Python.
    void recordModel(const fs::path& model, const char* images) {
        Session session;
        session.openModel({.path = model});
        session.applyRule(readThreshold(folder_ / "t.json"));
        session.addSet(folder_ / images, Role::Audit);
        const SnapshotPtr snapshot = session.wait();
        const Preprocessing& preprocessing = snapshot->model->preprocessing;
        std::string pixels;
        std::string rows;
        std::vector<std::uint8_t> check(preprocessing.size.area() * Picture::channels);
        for (int image = 0; image < checkImageCount; ++image) {
            drawCheckImage(image, preprocessing.size, check);
            append(pixels, check);
        }
        append(rows, snapshot->model->checkRows);
        const SetView& set = snapshot->sets.at(0);
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            append(pixels, loadModelInput(set.images->root / set.images->paths[index], preprocessing).rgb);
            const ImageOutputs outputs = snapshot->outputsOf(set, index);
            for (const auto& array : {outputs.logits, outputs.features, outputs.h, outputs.g}) {
                append(rows, array);
            }
        }
        writeFile(folder_ / "pixels", pixels);
        writeFile(folder_ / "rows", rows);
    }

    void compareOn(const char* set, const fs::path& modelFile, const QString& score) {
        VERIFY_RAN(
            callCli({"apply", folder_ / "t.json", modelFile, folder_ / set, "--csv", folder_ / "a.csv"}));
        recordModel(modelFile, set);
        const CliResult python = runExample("judge");
        VERIFY_RAN(python);
        const QStringList lines = python.out.split('\n', Qt::SkipEmptyParts);
        const QList<CsvRow> rows = readPlainCsv(folder_ / "a.csv");
        QVERIFY(lines.size() == 40 && rows.size() == 40);
        for (qsizetype index = 0; index < rows.size(); ++index) {
            const double applied = rows[index]["score_" + score].toDouble();
            VERIFY_NEAR(lines[index].section(' ', 1).toDouble(), applied, 1e-6 * (1 + std::abs(applied)));
            QCOMPARE(lines[index].section(' ', 0, 0), rows[index]["accepted"]);
        }
    }

private slots:
    void initTestCase() {
        if (!pythonHas("numpy")) {
            QSKIP("there is no python3 with NumPy on the PATH");
        }
        const QString page = QString::fromStdString(readFile(fixture("../../docs/threshold-file.md")));
        const QRegularExpression named("(?s)```python\n# (\\w+\\.py)\n(.*?)```");
        for (const QRegularExpressionMatch& block : named.globalMatch(page)) {
            writeFile(folder_ / block.captured(1).toStdString(), block.captured(2).toStdString());
        }
        writeImages(folder_ / "id", 150);
        writeImages(folder_ / "new", 30, 400);
        for (unsigned index = 0; index < 10; ++index) {
            writeNoise(folder_ / "new/bright" / (std::to_string(index) + ".png"), index, 20 * index, 255);
        }
    }

    void itJudgesAsApplyDoes_data() {
        QTest::addColumn<QString>("score");
        QTest::addColumn<QString>("model");
        QTest::addColumn<unsigned>("fitImages");
        for (const char* score : {"msp", "maxlogit", "energy", "entropy", "gen", "deconf_h", "deconf_g"}) {
            QTest::newRow(score) << score << "deconf_i.safetensors" << 0U;
        }
        // Too few to fit; fewer than the features; more; cross-fitted on id.
        for (const char* model : {"padded.th", "deconf_c.safetensors", "resnext.safetensors"}) {
            for (const unsigned fitImages : {3U, 24U, 200U, 0U}) {
                QTest::addRow("auto, %s, %u fit images", model, fitImages) << "auto" << model << fitImages;
            }
        }
    }

    void itJudgesAsApplyDoes() {
        QFETCH(const QString, score);
        QFETCH(const QString, model);
        QFETCH(const unsigned, fitImages);
        const fs::path modelFile = fixture("models") / model.toStdString();
        const fs::path fit = folder_ / ("fit" + std::to_string(fitImages));
        writeImages(fit, fitImages, 1000);
        VERIFY_RAN(
            callCli(Arguments{"score", modelFile, "--id", folder_ / "id", "--scores", score.toStdString(),
                              "--keep", "0.6", "--size", "20x14", "--bgr", "--gen-m", "3", "--gen-gamma",
                              "0.2", "--energy-t", "2", "--export-threshold", folder_ / "t.json"} +
                    (fitImages > 0 ? Arguments{"--fit", fit} : Arguments())));
        compareOn("new", modelFile, score);
    }

    // Random weights predict one class for all. A trained model has classes of one image, and of none.
    void itJudgesWithScarceClassesAsApplyDoes() {
        REQUIRE_REAL_DATA();
        const fs::path model = realData("cifar/resnet20.th");
        const auto copy = [&](const char* label, int count, const char* set) {
            std::vector<fs::path> files(fs::directory_iterator(realData("cifar/cifar10-test") / label), {});
            std::ranges::sort(files);
            for (const fs::path& file : std::span(files).first(count)) {
                writeFile(folder_ / set / file.filename(), readFile(file));
            }
        };
        for (const auto& [label, count] :
             {std::pair{"airplane", 40}, {"frog", 30}, {"ship", 20}, {"horse", 1}, {"dog", 1}}) {
            copy(label, count, "scarce");
        }
        for (const char* label : {"airplane", "frog", "ship", "horse", "dog", "cat", "truck", "bird"}) {
            copy(label, 5, "mixed");
        }
        VERIFY_RAN(
            callCli({"score", model, "--id", folder_ / "scarce", "--export-threshold", folder_ / "t.json"}));
        const auto weight = readThreshold(folder_ / "t.json")->fitted->at("class_free_weight");
        QVERIFY(*reinterpret_cast<const double*>(weight.bytes.data()) > 0);
        compareOn("mixed", model, "auto");
    }

    void itRefusesAnotherModelAndAlteredArrays() {
        const fs::path model = fixture("models/padded.th");
        VERIFY_RAN(
            callCli({"score", model, "--id", folder_ / "id", "--export-threshold", folder_ / "t.json"}));
        recordModel(model, "new");
        const std::string rows = readFile(folder_ / "rows");
        writeFile(folder_ / "rows", rows.substr(sizeof(float)) + rows.substr(0, sizeof(float)));
        VERIFY_CONTAINS(runExample("judge").err, "does not give the file's logits");
        const fs::path arrays =
            folder_ / readJson(folder_ / "t.json").value("arrays")["file"].toString().toStdString();
        writeFile(arrays, readFile(arrays) + " ");
        VERIFY_CONTAINS(runExample("judge").err, "the arrays are altered");
    }

    void itGivesOurPixels() {
        if (!pythonHas("PIL")) {
            QSKIP("python3 has no Pillow");
        }
        const std::vector<Arguments> settings{{"--size", "12", "--crop", "0.8", "--interpolation", "bicubic"},
                                              {"--size", "20x14", "--crop", "0.875"},
                                              {"--size", "13", "--crop", "0.8", "--resize", "floor-crop"},
                                              {"--size", "13x10", "--crop", "0.8", "--resize", "squash"},
                                              {"--size", "20x14", "--resize", "stretch"},
                                              {"--size", "15x30", "--resize", "pad"}};
        for (const Arguments& flags : settings) {
            VERIFY_RAN(callCli(Arguments{"score", fixture("models/padded.th"), "--id", folder_ / "id",
                                         "--export-threshold", folder_ / "t.json"} +
                               flags));
            std::string paths;
            std::string pixels;
            for (const char* name : {"alpha.png", "alpha.webp", "baseline.jpg", "cmyk.jpg", "grey.jpg",
                                     "mode-1.png", "mode-p.bmp", "palette-key.png", "sixteen-bit.png",
                                     "turned-6.jpg", "turned-7.tif", "two-frames.gif"}) {
                const fs::path file = fixture("images/readable") / name;
                paths += file.string() + "\n";
                append(pixels, loadModelInput(file, readThreshold(folder_ / "t.json")->preprocessing).rgb);
            }
            writeFile(folder_ / "paths", paths);
            writeFile(folder_ / "pixels", pixels);
            const CliResult python = runExample("pixels");
            VERIFY_RAN(python);
            QCOMPARE(python.out, QString("0\n").repeated(12));
        }
    }
};
OODSCOPE_TEST(NumpyExampleTest)

#include "numpy_example_test.moc"
