#include "formats/safetensors.h"
#include "model/aten_executor.h"
#include "model/files/load_model.h"
#include "model/files/stored_weights.h"
#include "model/native_executor.h"
#include "model/normaliser.h"
#include "model/recognise.h"
#include "model/threads.h"
#include "tests/engine/model/seeded_networks.h"
#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <cstring>
#include <numeric>

using namespace oodscope;

namespace {

constexpr double tolerance = 2e-4;
constexpr std::size_t featuresAtEachEnd = 6;

QJsonObject networkCalled(const QString& name) {
    return test::seededNetworks()[name].toObject();
}

Weights weightsOf(const QString& name) {
    return test::seededWeights(networkCalled(name));
}

QString refusalOf(const Weights& weights, const StatedNetwork& stated = {}) {
    return test::messageOf([&] { recognise(weights, stated); });
}

/// The largest relative error in the logits and at both ends of the features; NaN if there is one.
double errorOf(std::span<const float> row, const QJsonArray& expected) {
    double worst = 0;
    for (qsizetype index = 0; index < expected.size(); ++index) {
        const auto fromEnd = static_cast<std::size_t>(expected.size() - index);
        const double value = fromEnd <= featuresAtEachEnd ? row[row.size() - fromEnd] : row[index];
        const double error = std::abs(value - expected[index].toDouble()) / (1 + std::abs(value));
        worst = std::isnan(error) ? error : std::max(worst, error);
    }
    return worst;
}

void addEveryNetwork() {
    QTest::addColumn<QJsonObject>("network");
    QVERIFY(test::seededNetworks().size() > 50);
    for (const QString& name : test::seededNetworks().keys()) {
        QTest::newRow(qPrintable(name)) << networkCalled(name);
    }
}

} // namespace

class FamiliesTest : public QObject {
    Q_OBJECT

private slots:
    void bothExecutorsMatchTheMakersCode_data() { addEveryNetwork(); }

    void bothExecutorsMatchTheMakersCode() {
        QFETCH(const QJsonObject, network);
        const ThreadLimit oneThread(1);
        const RecognisedModel recognised = recognise(test::seededWeights(network), test::statedFor(network));
        QCOMPARE(QString::fromStdString(recognised.model.network.title), network["title"].toString());
        const OutputLayout layout = recognised.model.network.layout();
        QCOMPARE(layout.classes, static_cast<std::size_t>(network["classes"].toInt()));
        QCOMPARE(layout.features, static_cast<std::size_t>(network["features"].toInt()));

        const Preprocessing preprocessing{.size = {network["size"][1].toInt(), network["size"][0].toInt()},
                                          .mean = {0.5, 0.5, 0.5},
                                          .std = {0.5, 0.5, 0.5}};
        const Runnable runnable = makeRunnable(recognised.model, preprocessing, c10::kCPU);
        const at::Tensor images = test::seededImages(preprocessing.size.height, preprocessing.size.width);
        const at::Tensor input = Normaliser(preprocessing, 3, c10::kCPU)(images).clone().requires_grad_();
        const at::Tensor eager = runnable.program->run(input);
        eager.sum().backward();
        QVERIFY(input.grad().abs().sum().item<double>() > 0);

        // The images take turns, so each is met at several places and beside different neighbours.
        const auto lane = runnable.executor->openLane();
        const std::size_t width = layout.rowWidth();
        std::array<std::vector<float>, 2> firstRows;
        for (std::size_t turn = 0; turn < 2; ++turn) {
            const std::size_t bytes = images[0].nbytes();
            for (std::size_t place = 0; place < runnable.executor->batchSize(); ++place) {
                std::memcpy(&lane->pixels()[place * bytes], images[(place + turn) % 2].data_ptr(), bytes);
            }
            const std::span<const float> rows = lane->run();
            QCOMPARE(rows.size(), runnable.executor->batchSize() * width);
            for (std::size_t place = 0; place < runnable.executor->batchSize(); ++place) {
                const auto row = rows.subspan(place * width, width);
                std::vector<float>& first = firstRows.at((place + turn) % 2);
                if (first.empty()) {
                    first.assign(row.begin(), row.end());
                }
                QVERIFY(std::ranges::equal(row, first));
            }
        }
        for (int image = 0; image < 2; ++image) {
            const QJsonArray expected = network["rows"][image].toArray();
            VERIFY_NEAR(errorOf(firstRows.at(image), expected), 0, tolerance);
            VERIFY_NEAR(errorOf({eager[image].const_data_ptr<float>(), width}, expected), 0, tolerance);
        }

        QCOMPARE(runnable.lastLayer.has_value(), layout.classes > 0);
        const ImageOutputs outputs = layout.split(firstRows[0]);
        for (std::size_t index = 0; index < layout.classes; ++index) {
            const double logit = std::inner_product(outputs.features.begin(), outputs.features.end(),
                                                    &runnable.lastLayer->weight.at(index * layout.features),
                                                    runnable.lastLayer->bias.at(index));
            VERIFY_NEAR(outputs.logits[index], logit, tolerance);
        }
    }

    void aFaultyTensorIsNamed_data() { addEveryNetwork(); }

    void aFaultyTensorIsNamed() {
        QFETCH(const QJsonObject, network);
        const StatedNetwork stated = test::statedFor(network);
        const RecognisedModel whole = recognise(test::seededWeights(network), stated);
        const Weights& weights = whole.model.weights;
        // An even sample, at a step that lands on every kind of tensor.
        const auto step = static_cast<std::ptrdiff_t>(weights.size() / 90 * 10 + 7);
        for (std::ptrdiff_t index = 0; index < std::ssize(weights); index += step) {
            const auto [name, tensor] = *std::next(weights.begin(), index);
            Weights damaged = weights;
            damaged.at(name) = tensor.unsqueeze(0);
            VERIFY_CONTAINS(refusalOf(damaged, stated), QString::fromStdString(name + " has the shape"));
            damaged.erase(name);
            // A head's linear layer may rightly have no bias.
            const bool isOptional =
                name.ends_with(".bias") &&
                (name.starts_with("fc.") || name == whole.model.network.head.name + ".bias");
            if (!isOptional) {
                VERIFY_CONTAINS(refusalOf(damaged, stated), QString::fromStdString(name + " is missing"));
            }
        }
        Weights extended = weights;
        extended["attention.gate"] = at::zeros({3});
        VERIFY_CONTAINS(refusalOf(extended, stated), "attention.gate has no place");
    }

    void lookAlikesAreRefusedByTheirConfiguration() {
        const Weights weights = weightsOf("timm efficientnet_b0, bare");
        VERIFY_CONTAINS(refusalOf(weights, {.kind = "efficientnet_blur_b0"}), "is a efficientnet_blur_b0");
        VERIFY_CONTAINS(refusalOf(weights, {.kind = "swin"}), "torch.jit.trace");
        VERIFY_CONTAINS(refusalOf(weights, {.kind = "resnet50"}), "does not hold the resnet50");
        VERIFY_CONTAINS(refusalOf(weights, {.kind = "efficientnet_b0", .obstacle = "a whim"}), "with a whim");
        const Weights vit = weightsOf("transformers ViTModel");
        VERIFY_CONTAINS(refusalOf(vit), "how many attention heads");
        VERIFY_CONTAINS(refusalOf(vit, {.kind = "vit", .attentionHeads = 5}), "do not divide among 5");
        VERIFY_CONTAINS(refusalOf(vit, {.kind = "vit", .activation = "mish", .attentionHeads = 4}),
                        "activation mish");
        VERIFY_CONTAINS(refusalOf(vit, {.kind = "vit", .hasClassifier = true, .attentionHeads = 4}),
                        "classifier that");
    }

    void whatABareCheckpointLeavesOpenIsNoted() {
        const auto notes = [](const char* name) {
            QString text;
            for (const std::string& note :
                 recognise(weightsOf(name), test::statedFor(networkCalled(name))).notes) {
                text += QString::fromStdString(note);
            }
            return text;
        };
        VERIFY_CONTAINS(notes("timm efficientnet_b0, bare"), "without tf_");
        VERIFY_CONTAINS(notes("torchvision ViT"), "3 attention heads");
        VERIFY_CONTAINS(notes("resnet with a MLP head"), "ReLU is run");
        VERIFY_CONTAINS(notes("timm resnet-c"), "anti-aliased");
        Weights apart;
        for (const auto& [name, tensor] : weightsOf("resnet with a normed MLP head")) {
            apart[QString::fromStdString(name)
                      .replace(QRegularExpression(R"(fc\.([1-9]))"), R"(fc.1\1)")
                      .toStdString()] = tensor;
        }
        VERIFY_CONTAINS(QString::fromStdString(recognise(apart, {}).notes.at(1)), "taken for dropout");
        QCOMPARE(notes("timm tf_efficientnet_b0") + notes("timm resnet-d"), "");
    }

    void aHeadWhoseActivationIsAnyonesGuessIsRefused() {
        Weights weights = weightsOf("torchvision mobilenet_v3_small with a new head");
        weights["classifier.1.weight"] = at::zeros({5, 576});
        weights["classifier.4.weight"] = at::zeros({2, 5});
        VERIFY_CONTAINS(refusalOf(weights), "do not say what follows classifier.1");
    }

    void aBareCheckpointGetsItsSourcesPreprocessing() {
        const auto usual = [](const char* name) {
            return QString::fromStdString(describe(recognise(weightsOf(name)).usual));
        };
        VERIFY_CONTAINS(usual("torchvision efficientnet_b0"), "224x224 px, crop 0.875, bicubic, mean 0.485");
        VERIFY_CONTAINS(usual("torchvision efficientnet_v2_s"), "384x384 px, crop 1, bilinear, mean 0.485");
        VERIFY_CONTAINS(usual("transformers ViTForImageClassification, bare"),
                        "48x48 px, stretch, bilinear, mean 0.5,");
        VERIFY_CONTAINS(usual("xternalz WideResNet"), "32x32 px, crop 1, bilinear, mean 0.4913");
    }

    void anInputSmallerThanAPatchIsRefused() {
        const RecognisedModel vit = recognise(weightsOf("torchvision ViT"));
        VERIFY_CONTAINS(test::messageOf([&] { makeRunnable(vit.model, {.size = {15, 48}}, c10::kCPU); }),
                        "larger input size");
    }

    void aTransformersFolderWithoutAClassifierGivesFeaturesAlone() {
        const QJsonObject network = networkCalled("transformers Dinov2Model");
        const test::ScratchFolder folder;
        TensorFile file;
        const Weights weights = test::seededWeights(network);
        for (const auto& [name, tensor] : weights) {
            file.tensors[name] = {
                .shape = tensor.sizes().vec(),
                .strides = tensor.strides().vec(),
                .bytes = {static_cast<const std::byte*>(tensor.const_data_ptr()), tensor.nbytes()}};
        }
        writeSafetensors(folder / "model.safetensors", file);
        test::writeFile(folder / "config.json",
                        QJsonDocument(network["config"].toObject()).toJson().toStdString());
        test::writeFile(folder / "preprocessor_config.json", R"({"size": 64, "crop_size": 56})");
        const ModelInfo info = loadModel(folder.path(), {}, {DeviceChoice::Kind::Cpu}).info;
        QCOMPARE(info.layout, (OutputLayout{.classes = 0, .features = 48}));
        QCOMPARE(info.decomposition, Decomposition::None);
        QCOMPARE(info.preprocessing.size, (PixelSize{56, 56}));
        QCOMPARE(info.preprocessingOrigin, PreprocessingOrigin::Model);

        // Cached outputs are kept under the hash.
        QJsonObject config = network["config"].toObject();
        config["num_attention_heads"] = 2;
        test::writeFile(folder / "config.json", QJsonDocument(config).toJson().toStdString());
        const ModelInfo other = loadModel(folder.path(), {}, {DeviceChoice::Kind::Cpu}).info;
        QVERIFY(other.checkRows != info.checkRows);
        QVERIFY(other.hash != info.hash);
    }
};
OODSCOPE_TEST(FamiliesTest)

#include "families_test.moc"
