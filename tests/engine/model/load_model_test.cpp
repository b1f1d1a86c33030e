#include "model/files/load_model.h"

#include <ATen/Context.h>

#include "tests/support/fixture_input.h"
#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace oodscope;
namespace fs = std::filesystem;

namespace {

constexpr DeviceChoice cpu{DeviceChoice::Kind::Cpu};

LoadedModel load(const QString& name, const Preprocessing& preprocessing = test::fixturePreprocessing) {
    return loadModel(test::fixture("models") / name.toStdString(), PreprocessingChoices::allOf(preprocessing),
                     cpu);
}

std::vector<float> rowOf(const LoadedModel& model, const std::vector<std::uint8_t>& pixels) {
    const auto lane = model.runnable.executor->openLane();
    std::ranges::copy(pixels, lane->pixels().begin());
    const std::size_t width = model.info.layout.rowWidth();
    const auto row = lane->run().first(width);
    return {row.begin(), row.end()};
}

QJsonObject expectations() {
    return QJsonDocument::fromJson(
               QByteArray::fromStdString(test::readFile(test::fixture("models/expected.json"))))
        .object();
}

} // namespace

class LoadModelTest : public QObject {
    Q_OBJECT

private slots:
    void outputsMatchPyTorch_data() {
        QTest::addColumn<QJsonObject>("expected");
        const QJsonObject all = expectations();
        QVERIFY(all.size() > 10);
        for (const QString& name : all.keys()) {
            QTest::newRow(qPrintable(name)) << all[name].toObject();
        }
    }

    void outputsMatchPyTorch() {
        QFETCH(const QJsonObject, expected);
        const LoadedModel model = load(QTest::currentDataTag());
        for (int image = 0; image < 3; ++image) {
            const std::vector<float> row = rowOf(model, test::fixturePixels(image));
            const ImageOutputs outputs = model.info.layout.split(row);
            for (const auto& [name, values] : {std::pair{"logits", outputs.logits},
                                               {"features", outputs.features},
                                               {"h", outputs.h},
                                               {"g", outputs.g}}) {
                const QJsonArray wanted = expected[name].toArray().at(image).toArray();
                QCOMPARE(std::ssize(values), wanted.size());
                for (qsizetype index = 0; index < wanted.size(); ++index) {
                    VERIFY_NEAR(values[index], wanted[index].toDouble(),
                                1e-4 * (1 + std::abs(values[index])));
                }
            }
        }
    }

    void bgrReversesTheChannelsWithTheirMeans() {
        Preprocessing reversed = test::fixturePreprocessing;
        reversed.bgr = true;
        std::ranges::reverse(reversed.mean);
        std::ranges::reverse(reversed.std);
        std::vector<std::uint8_t> swapped = test::fixturePixels(1);
        for (std::size_t at = 0; at < swapped.size(); at += 3) {
            std::swap(swapped[at], swapped[at + 2]);
        }
        QCOMPARE(rowOf(load("padded.th", reversed), swapped),
                 rowOf(load("padded.th"), test::fixturePixels(1)));
    }

    void saysWhereHAndGComeFrom() {
        QCOMPARE(load("deconf_e.safetensors").info.head, "DeConf-E");
        QCOMPARE(load("deconf_e.safetensors").info.decomposition, Decomposition::Trained);
        QCOMPARE(load("softmax.pt").info.decomposition, Decomposition::Derived);
        QCOMPARE(load("hidden_softmax.pt").info.decomposition, Decomposition::None);
        QVERIFY(load("softmax.pt").info.hasTrueLogits);
        QVERIFY(!load("hidden_softmax.pt").info.hasTrueLogits);
    }

    void guessesAreMarkedAsGuesses() {
        for (const auto& [name, side] :
             {std::pair{"basic.safetensors", 224}, {"padded.th", 32}, {"only_32px.pt", 32}}) {
            const ModelInfo info = loadModel(test::fixture("models") / name, {}, cpu).info;
            QCOMPARE(info.preprocessing.size, (PixelSize{side, side}));
            QCOMPARE(info.preprocessingOrigin, PreprocessingOrigin::Guessed);
        }
        QCOMPARE(load("padded.th").info.preprocessingOrigin, PreprocessingOrigin::User);
    }

    void aTimmFolderGivesItsPreprocessingAndRulesOutLookAlikes() {
        const test::ScratchFolder folder;
        fs::copy(test::fixture("models/basic.safetensors"), folder / "model.safetensors");
        const auto configure = [&](const std::string& architecture) {
            test::writeFile(folder / "config.json", R"({"architecture": ")" + architecture +
                                                        R"(", "pretrained_cfg": {"input_size": [3, 64, 64],
                "interpolation": "bicubic", "crop_pct": 0.95, "mean": [0.5, 0.5, 0.5], "std": [0.25, 0.25, 0.25]}})");
        };
        configure("resnet18");
        const ModelInfo info = loadModel(folder.path(), {}, cpu).info;
        QCOMPARE(describe(info.preprocessing),
                 "64x64 px, crop 0.95, bicubic, mean 0.5,0.5,0.5, std 0.25,0.25,0.25, RGB");
        QCOMPARE(info.preprocessingOrigin, PreprocessingOrigin::Model);
        configure("resnetblur18");
        VERIFY_CONTAINS(test::messageOf([&] { loadModel(folder.path(), {}, cpu); }), "is a resnetblur18");
    }

    void unusableScriptsAreRefusedWithTheCause_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("writes.pt") << "reads or writes files";
        QTest::newRow("reads.pt") << "reads or writes files";
        QTest::newRow("writes_when_loaded.pt") << "reads or writes files";
        QTest::newRow("training_mode.pt") << "model.eval()";
        QTest::newRow("multi_label.pt") << "several labels";
        QTest::newRow("clamped_sigmoid.pt") << "returns its logits";
        QTest::newRow("percentages.pt") << "returns its logits";
        QTest::newRow("segmenter.pt") << "one vector of class scores";
        QTest::newRow("only_32px.pt") << "at the given size";
    }

    void unusableScriptsAreRefusedWithTheCause() {
        QFETCH(const QString, cause);
        at::manual_seed(1); // A dropout of seven features draws the same mask twice in one run of 128.
        const QString message = test::messageOf([] { load(QTest::currentDataTag()); });
        VERIFY_CONTAINS(message, cause);
        QVERIFY(message.startsWith(QTest::currentDataTag()));
        QVERIFY(!fs::exists("written-by-model"));
    }

    void aGpuThatIsNotThereIsRefusedOnlyWhenAskedForByName() {
        const fs::path file = test::fixture("models/padded.th");
        VERIFY_CONTAINS(test::messageOf([&] { loadModel(file, {}, {DeviceChoice::Kind::Cuda, 99}); }),
                        "cuda:99 cannot be used");
        QCOMPARE(loadModel(file, {}, {DeviceChoice::Kind::Auto, 99}).info.device, "CPU");
    }
};
OODSCOPE_TEST(LoadModelTest)

#include "load_model_test.moc"
