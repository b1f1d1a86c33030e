#include "formats/model_config.h"
#include "tests/support/test_support.h"

namespace oodscope::test {
namespace {

ModelConfig configOf(const QString& type, const QString& settings, const QString& processor = {}) {
    const ScratchFolder scratch;
    const QString config = R"({"architectures": ["XForImageClassification"], "model_type": "%1"%2})";
    writeFile(scratch / "config.json", config.arg(type, settings).toStdString());
    if (!processor.isEmpty()) {
        writeFile(scratch / "preprocessor_config.json", processor.toStdString());
    }
    return readHubConfig(scratch.path()).value();
}

} // namespace

class TransformersConfigTest : public QObject {
    Q_OBJECT

private slots:
    void eachProcessorHasItsOwnRules_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("processor");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* type, const char* processor, const char* expected) {
            QTest::newRow(expected) << type << processor << expected;
        };
        add("vit", R"({"size": 384})", "384x384 px, stretch, bilinear, mean 0.5,0.5,0.5, std 0.5,");
        add("swin", R"({"size": {"height": 64, "width": 96}, "resample": 3})", "64x96 px, stretch, bicubic");
        add("resnet", R"({"size": 224, "crop_pct": 0.9})", "224x224 px, floor-crop 0.9, bicubic");
        add("convnext", R"({"size": {"shortest_edge": 384}})", "384x384 px, stretch, bicubic");
        add("vit", R"({"feature_extractor_type": "DeiTFeatureExtractor"})",
            "224x224 px, squash 0.875, bicubic");
        add("dinov2", R"({"image_processor_type": "BitImageProcessorFast", "size": {"shortest_edge": 256}})",
            "224x224 px, floor-crop 0.875, bicubic, mean 0.48145466,");
        add("vit", R"({"do_normalize": false, "image_mean": 0.3})", "mean 0,0,0, std 1,1,1");
        add("vit", R"({"do_rescale": false, "image_mean": 51, "image_std": [102]})",
            "mean 0.2,0.2,0.2, std 0.4,");
    }

    void eachProcessorHasItsOwnRules() {
        QFETCH(const QString, type);
        QFETCH(const QString, processor);
        QFETCH(const QString, expected);
        const PreprocessingChoices choices = configOf(type, "", processor).preprocessing;
        QVERIFY(choices.statesEssentials());
        VERIFY_CONTAINS(QString::fromStdString(describe(choices.appliedTo({}))), expected);
    }

    void statesNothingWithoutAKnownProcessor() {
        QCOMPARE(configOf("vit", "").preprocessing, PreprocessingChoices{});
        QCOMPARE(configOf("levit", R"(, "num_attention_heads": [4, 8])", R"({"size": 224})").preprocessing,
                 PreprocessingChoices{});
    }

    void refusesPreprocessingThatItCannotReproduce() {
        for (const char* processor :
             {R"({"resample": 1})", R"({"size": {"shortest_edge": 224}})", R"({"size": -3})",
              R"({"size": "big"})", R"({"size": 100, "do_center_crop": true})", R"({"image_std": 0})",
              R"({"rescale_factor": 0})", "{"}) {
            QVERIFY2(
                messageOf([&] { configOf("vit", "", processor); }).startsWith("preprocessor_config.json "),
                processor);
        }
    }

    void readsClassNamesByNumber() {
        QCOMPARE(configOf("vit", R"(, "id2label": {"1": "shirt, red", "0": "shirt, blue"})").classes,
                 (ClassList{{.shown = "shirt, blue"}, {.shown = "shirt, red"}}));
        QVERIFY(configOf("vit", R"(, "id2label": {"0": "LABEL_0", "1": "LABEL_1"})").classes.empty());
    }

    void passesOnWhatCannotBeRunFromWeights() {
        for (const char* setting : {R"(, "output_stride": 8)", R"(, "image_size": [128, 512])",
                                    R"(, "problem_type": "multi_label_classification")"}) {
            QVERIFY2(!configOf("vit", setting).network.obstacle.empty(), setting);
        }
        QCOMPARE(configOf("vit", R"(, "image_size": [224, 224])").network.obstacle, "");
    }
};

OODSCOPE_TEST(TransformersConfigTest)

} // namespace oodscope::test

#include "transformers_config_test.moc"
