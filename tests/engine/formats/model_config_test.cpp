#include "formats/model_config.h"
#include "tests/support/test_support.h"

namespace oodscope::test {
namespace {

std::optional<ModelConfig> configIn(const QString& contents) {
    const ScratchFolder scratch;
    writeFile(scratch / "config.json", contents.toStdString());
    return readHubConfig(scratch.path());
}

QString withSettings(const QString& settings) {
    return R"({"architecture": "resnet18", "pretrained_cfg": {)" + settings + "}}";
}

std::string described(const std::optional<ModelConfig>& config) {
    return describe(config.value().preprocessing.appliedTo({}));
}

QString refusalOfRecord(const std::string& record) {
    return messageOf([&] { configFromMetadata({{"oodscope", record}}); });
}

} // namespace

class ModelConfigTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatTimmWrote() {
        const auto config = configIn(QString::fromStdString(readFile(fixture("formats/timm-config.json"))));
        QCOMPARE(described(config),
                 "224x224 px, crop 0.95, bicubic, mean 0.485,0.456,0.406, std 0.229,0.224,0.225, RGB");
        QCOMPARE(config->architecture, "resnet18");
        QCOMPARE(config->classes, (ClassList{{"tench", {"n01440764", "tench", "Tinca tinca"}},
                                             {"goldfish", {"n01443537", "goldfish"}}}));
    }

    void fillsGapsAsTimmDoes() {
        const auto config = configIn(withSettings(R"("crop_pct": null)"));
        QVERIFY(config->preprocessing.statesEssentials());
        VERIFY_CONTAINS(QString::fromStdString(described(config)), "224x224 px, crop 0.875, bicubic");
    }

    void readsTheEarlyFlatForm() {
        const auto config = configIn(R"({"architecture": "x", "input_size": [1, 32, 64], "crop_pct": 1.0,
            "crop_mode": "squash", "interpolation": "bilinear", "mean": [0.5], "std": [0.25], "labels": ["a"]})");
        QCOMPARE(described(config), "32x64 px, stretch, bilinear, mean 0.5,0.5,0.5, std 0.25,0.25,0.25, RGB");
        QCOMPARE(config->classes, (ClassList{{.shown = "a"}}));
    }

    void squashesBeforeItCrops() {
        const auto config = configIn(withSettings(R"("crop_mode": "squash", "crop_pct": 0.9)"));
        VERIFY_CONTAINS(QString::fromStdString(described(config)), "squash 0.9");
    }

    void passesOverOtherProgramsFiles() {
        QVERIFY(!readHubConfig(fixture("formats")));
        for (const char* other : {R"({"architectures": ["ResNetForImageClassification"]})",
                                  R"({"architecture": "mine", "epochs": 3})", "[1]", "rate = 0.1", ""}) {
            QVERIFY2(!configIn(other), other);
        }
    }

    void refuses_data() {
        QTest::addColumn<QString>("contents");
        QTest::newRow("lanczos") << withSettings(R"("interpolation": "lanczos")");
        QTest::newRow("border") << withSettings(R"("crop_mode": "border", "crop_pct": 1)");
        QTest::newRow("The crop must") << withSettings(R"("crop_pct": 1.15)");
        QTest::newRow("4 input channels") << withSettings(R"("input_size": [4, 224, 224])");
        QTest::newRow("input_size") << withSettings(R"("input_size": [3, 4294967520, 224])");
        QTest::newRow("mean") << withSettings(R"("mean": [0.5, 0.5])");
        QTest::newRow("std") << withSettings(R"("std": "wide")");
        QTest::newRow("label_offset") << withSettings(R"("label_offset": 1)");
        QTest::newRow("not valid JSON") << withSettings("").chopped(1);
    }

    void refuses() {
        QFETCH(QString, contents);
        const QString message = messageOf([&] { configIn(contents); });
        VERIFY_CONTAINS(message, QTest::currentDataTag());
        QVERIFY(message.startsWith("config.json "));
    }

    void passesOnWhatCannotBeRunFromWeights() {
        const auto obstacle = [](const QString& argument) {
            return QString::fromStdString(
                configIn(withSettings(R"(}, "model_args": {)" + argument))->network.obstacle);
        };
        VERIFY_CONTAINS(obstacle(R"("act_layer": "silu")"), "act_layer");
        VERIFY_CONTAINS(obstacle(R"("global_pool": "avgmax")"), "avgmax");
        QCOMPARE(obstacle(R"("drop_rate": 0.1)"), "");
    }

    void ourRecordKeepsEverything() {
        const Preprocessing settings{
            {28, 30},        Resize::Pad, 0.1 + 0.2, Interpolation::Bicubic, {0.1, 0.2, 1.0 / 3},
            {0.4, 0.5, 0.6}, true};
        const ModelConfig config{
            "resnet8", PreprocessingChoices::allOf(settings), {{"\"고양이\"", {"n1"}}, {"b"}}};
        const auto copy = configFromMetadata(metadataOf(config));
        QCOMPARE(copy->architecture, config.architecture);
        QCOMPARE(copy->preprocessing.appliedTo({}), settings);
        QCOMPARE(copy->classes, config.classes);
        QVERIFY(!configFromMetadata(metadataOf({}))->preprocessing.size);
        QVERIFY(!configFromMetadata({{"format", "pt"}}));
    }

    void aClassNameThatIsNotUtf8DoesNotStopASave() {
        QCOMPARE(configFromMetadata(metadataOf({.classes = {{"caf\xe9"}}}))->classes.at(0).shown,
                 "caf\uFFFD");
    }

    void refusesARecordThatItCannotTrust() {
        VERIFY_CONTAINS(refusalOfRecord(R"({"version": 3})"), "later version");
        VERIFY_CONTAINS(refusalOfRecord(R"({"version": 1})"), "damaged");
        VERIFY_CONTAINS(refusalOfRecord("{"), "damaged");
        VERIFY_CONTAINS(
            refusalOfRecord(
                R"({"version":1,"architecture":"","classes":[],"preprocessing":{"resize":"fold"}})"),
            "damaged");
    }
};

OODSCOPE_TEST(ModelConfigTest)

} // namespace oodscope::test

#include "model_config_test.moc"
