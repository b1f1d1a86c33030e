#include "core/error.h"
#include "model/files/load_model.h"
#include "tests/support/fixture_input.h"
#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>

using namespace oodscope;
namespace fs = std::filesystem;

namespace {

constexpr DeviceChoice cpu{DeviceChoice::Kind::Cpu};

fs::path exported(const QString& name) {
    return test::fixture("exported") / name.toStdString();
}

LoadedModel load(const fs::path& path) {
    return loadModel(path, PreprocessingChoices::allOf(test::fixturePreprocessing), cpu);
}

QString refusalOf(const fs::path& path) {
    return test::messageOf([&] { load(path); });
}

/// Its row when it is last in a batch whose other pixels are all `company`.
std::vector<float> rowOf(const LoadedModel& model, const std::vector<std::uint8_t>& pixels,
                         std::uint8_t company = 0) {
    const auto lane = model.runnable.executor->openLane();
    std::ranges::fill(lane->pixels(), company);
    std::ranges::copy(pixels, lane->pixels().last(pixels.size()).begin());
    const auto row = lane->run().last(model.info.layout.rowWidth());
    return {row.begin(), row.end()};
}

template <typename Values>
void compare(const Values& values, const QJsonArray& wanted) {
    QCOMPARE(std::ssize(values), wanted.size());
    for (qsizetype index = 0; index < wanted.size(); ++index) {
        VERIFY_NEAR(values[index], wanted[index].toDouble(), 1e-4 * (1 + std::abs(values[index])));
    }
}

QJsonArray flattened(const QJsonValue& rows) {
    QJsonArray values;
    for (const auto& row : rows.toArray()) {
        for (const auto& value : row.toArray()) {
            values.append(value);
        }
    }
    return values;
}

} // namespace

class ExportedModelTest : public QObject {
    Q_OBJECT

private slots:
    void outputsAndLastLayerMatchPyTorch_data() {
        QTest::addColumn<QJsonObject>("expected");
        const QJsonObject all =
            QJsonDocument::fromJson(QByteArray::fromStdString(test::readFile(exported("expected.json"))))
                .object();
        QVERIFY(all.size() > 30);
        for (const QString& name : all.keys()) {
            QTest::newRow(qPrintable(name)) << all[name].toObject();
        }
    }

    void outputsAndLastLayerMatchPyTorch() {
        QFETCH(const QJsonObject, expected);
        const QString name = QTest::currentDataTag();
        const LoadedModel model = load(exported(name));
        for (int image = 0; image < 3; ++image) {
            const std::vector<float> row = rowOf(model, test::fixturePixels(image));
            const ImageOutputs outputs = model.info.layout.split(row);
            for (const auto& [array, values] : {std::pair{"logits", outputs.logits},
                                                {"features", outputs.features},
                                                {"h", outputs.h},
                                                {"g", outputs.g}}) {
                compare(values, expected[array].toArray().at(image).toArray());
            }
            QCOMPARE(rowOf(model, test::fixturePixels(image), 255), row);
        }
        const LastLayer layer = model.runnable.lastLayer.value_or(LastLayer{});
        compare(layer.weight, flattened(expected["weight"]));
        compare(layer.bias, flattened(expected["bias"]));
        QCOMPARE(model.info.decomposition == Decomposition::Trained, expected.contains("g"));
        QCOMPARE(model.info.hasTrueLogits, name != "hidden_softmax.onnx");
        QCOMPARE(model.runnable.program == nullptr, name.endsWith(".onnx"));
    }

    void saysWhatItAssumed_data() {
        QTest::addColumn<QString>("note");
        QTest::newRow("softmax.onnx") << "ends in softmax";
        QTest::newRow("named.onnx") << "for the classes is \"logits\"";
        QTest::newRow("bytes.onnx") << "no mean or std";
        QTest::newRow("deconf_triple.pt") << "number 2 is taken for h and number 3 for g, since";
        QTest::newRow("deconf_pair.onnx") << "by their shapes";
        QTest::newRow("not_the_quotient.pt") << "h and g are not used";
    }

    void saysWhatItAssumed() {
        QFETCH(const QString, note);
        VERIFY_CONTAINS(QString::fromStdString(load(exported(QTest::currentDataTag())).info.notes.at(0)),
                        note);
    }

    void takesAFixedSizeAndGuessesAnOpenOne() {
        for (const auto& [name, size] : {std::pair{"softmax.onnx", PixelSize{34, 27}},
                                         {"channels_last.onnx", {34, 27}},
                                         {"plain.onnx", {224, 224}}}) {
            const ModelInfo info = loadModel(exported(name), {}, {}).info;
            QCOMPARE(info.preprocessing.size, size);
            QCOMPARE(info.format, "ONNX");
            QCOMPARE(info.device, "CPU");
        }
    }

    void aNanStaysWithItsImage() {
        const LoadedModel model = load(exported("nan_when_dark.onnx"));
        const std::size_t bytes = test::fixturePixels(0).size();
        QVERIFY(std::isnan(rowOf(model, std::vector<std::uint8_t>(bytes, 0), 255).front()));
        QVERIFY(std::isfinite(rowOf(model, std::vector<std::uint8_t>(bytes, 255), 0).front()));
    }

    void unusableModelsAreRefusedWithTheCause_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("multi_label.onnx") << "several labels";
        QTest::newRow("mean_sigmoid.onnx") << "returns its logits";
        QTest::newRow("quantised_softmax.onnx") << "returns its logits";
        QTest::newRow("percentages.onnx") << "returns its logits";
        QTest::newRow("segmenter.onnx") << "one vector of class scores";
        QTest::newRow("four_channels.onnx") << "any × 4 × 27 × 34";
        QTest::newRow("batch_statistics.onnx") << "model.eval()";
        QTest::newRow("batch_mean.onnx") << "model.eval()";
        QTest::newRow("only_32px.onnx") << "only images of 32x32";
        QTest::newRow("custom_operator.onnx") << "com.example";
        QTest::newRow("two_inputs.onnx") << "takes 2 inputs";
        QTest::newRow("recursive.onnx") << "nests more than";
    }

    void unusableModelsAreRefusedWithTheCause() {
        QFETCH(const QString, cause);
        const QString message = refusalOf(exported(QTest::currentDataTag()));
        VERIFY_CONTAINS(message, cause);
        QVERIFY(message.startsWith(QTest::currentDataTag()));
    }

    void aFileCutOffAnywhereIsRefused() {
        const test::ScratchFolder folder;
        const std::string whole = test::readFile(exported("softmax.onnx"));
        for (std::size_t length = 3; length < whole.size(); ++length) {
            test::writeFile(folder / "cut", whole.substr(0, length));
            VERIFY_CONTAINS(refusalOf(folder / "cut"), "cut-off download");
        }
    }

    void aDamagedFileOpensOrIsRefusedByName() {
        const test::ScratchFolder folder;
        const std::string whole = test::readFile(exported("softmax.onnx"));
        std::mt19937 random(4);
        int refused = 0;
        for (int round = 0; round < 300; ++round) {
            std::string altered = whole;
            altered[random() % whole.size()] ^= static_cast<char>(1 << random() % 8);
            test::writeFile(folder / "altered", altered);
            const QString message = refusalOf(folder / "altered");
            QVERIFY2(message.isEmpty() || message.startsWith("altered "), qPrintable(message));
            refused += message.isEmpty() ? 0 : 1;
        }
        QVERIFY(refused > 30);
    }

    void externalDataCountsTowardsTheHash() {
        const test::ScratchFolder folder;
        fs::copy(exported("split.onnx"), folder.path());
        VERIFY_CONTAINS(refusalOf(folder / "split.onnx"), "\"split.data\", which is missing");
        std::string data = test::readFile(exported("split.data"));
        test::writeFile(folder / "split.data", data.substr(1));
        VERIFY_CONTAINS(refusalOf(folder / "split.onnx"), "split.data ends early");
        test::writeFile(folder / "split.data", data);
        const std::string hash = load(exported("split.onnx")).info.hash;
        QCOMPARE(load(folder / "split.onnx").info.hash, hash);
        data.front() ^= 1;
        test::writeFile(folder / "split.data", data);
        QVERIFY(load(folder / "split.onnx").info.hash != hash);
    }

    void externalDataMayNotLeaveTheFolder() {
        const test::ScratchFolder folder;
        fs::create_directories(folder / "model/inner");
        fs::copy(exported("split.data"), folder.path());
        fs::copy(exported("split.onnx"), folder / "model");
        fs::copy(exported("data_above.onnx"), folder / "model");
        fs::create_symlink("../split.data", folder / "model/split.data");
        VERIFY_CONTAINS(refusalOf(folder / "model/data_above.onnx"), "outside its folder");
        VERIFY_CONTAINS(refusalOf(folder / "model/split.onnx"), "outside its folder");
    }

    void aFolderWithOnlyOnnxWeightsBringsItsConfiguration() {
        for (const fs::path place : {"model.onnx", "onnx/model.onnx"}) {
            const test::ScratchFolder folder;
            test::writeFile(folder / place, test::readFile(exported("plain.onnx")));
            test::writeFile(folder / "config.json",
                            R"({"architecture": "swin_tiny", "label_names": ["a", "b", "c", "d"],
                "pretrained_cfg": {"input_size": [3, 64, 64], "interpolation": "bicubic", "crop_pct": 0.95,
                                   "mean": [0.5, 0.5, 0.5], "std": [0.25, 0.25, 0.25]}})");
            for (const fs::path& path : {folder.path(), folder / place}) {
                const LoadedModel model = loadModel(path, {}, cpu);
                QCOMPARE(describe(model.info.preprocessing),
                         "64x64 px, crop 0.95, bicubic, mean 0.5,0.5,0.5, std 0.25,0.25,0.25, RGB");
                QCOMPARE(model.classes.size(), 4U);
            }
        }
    }
};
OODSCOPE_TEST(ExportedModelTest)

#include "exported_model_test.moc"
