#include "formats/model_file.h"
#include "model/families/named.h"
#include "model/files/stored_weights.h"
#include "model/native_executor.h"
#include "model/recognise.h"
#include "tests/device/realistic_model.h"

#include "tests/support/test_support.h"

#include <cstring>
#include <random>

using namespace oodscope;

namespace {

Weights fixtureWeights(const char* name) {
    return weightsFrom(readModelFile(test::fixture("models") / name).weights);
}

ResNetSpec randomSpec(std::mt19937& random) {
    const auto upTo = [&](int most) { return std::uniform_int_distribution<std::int64_t>(1, most)(random); };
    // Widths in sixteens take Winograd's path, and the others the direct one.
    const std::int64_t unit = upTo(2) == 1 ? 2 : 16;
    ResNetSpec spec{.imageNetStem = upTo(2) == 1,
                    .stemWidth = unit * upTo(3),
                    .bottleneck = upTo(2) == 1,
                    .head = standardHead(static_cast<HeadKind>(upTo(4) - 1), 1 + upTo(6))};
    spec.groups = spec.bottleneck ? upTo(2) : 1;
    spec.projection = spec.imageNetStem || upTo(2) == 1 ? "downsample" : "";
    std::int64_t width = spec.stemWidth;
    for (int stage = 0; stage < 3; ++stage) {
        width += unit * (upTo(2) - 1);
        spec.stages.push_back({upTo(2), unit * upTo(3), width});
    }
    return spec;
}

} // namespace

class NetworkTest : public QObject {
    Q_OBJECT

private slots:
    // The counts that torchvision and the ResNet paper's replications publish.
    void namedNetworksHaveThePublishedSizes() {
        const auto size = [](const char* name, int classes) {
            return countParameters(buildResNet(namedResNet(name, standardHead(HeadKind::Linear, classes))));
        };
        QCOMPARE(size("resnet18", 1000), 11'689'512);
        QCOMPARE(size("resnet34", 1000), 21'797'672);
        QCOMPARE(size("resnet50", 1000), 25'557'032);
        QCOMPARE(size("resnet20", 10), 269'722);
        VERIFY_CONTAINS(test::messageOf([] { namedNetwork("resnet21", {}); }), "resnet20");
    }

    void anyResNetIsRecognisedAndRunsTheSameFusedAsEager() {
        std::mt19937 random(1);
        for (int round = 0; round < 20; ++round) {
            const Preprocessing preprocessing{.size = {17 + round, 50 - round}};
            const NativeModel built = test::realisticModel(randomSpec(random), preprocessing);
            const auto executor =
                makeRunnable(recognise(built.weights).model, preprocessing, c10::kCPU).executor;
            const at::Tensor images = test::madeUpImages(executor->batchSize(), preprocessing.size, round);
            const at::Tensor eager =
                forward(built, Normaliser(preprocessing, 3, c10::kCPU)(images)).rows().flatten();

            const auto lane = executor->openLane();
            // A first run on other pixels would expose a buffer that is not written afresh.
            lane->run();
            std::memcpy(lane->pixels().data(), images.data_ptr(), images.nbytes());
            const std::span<const float> fused = lane->run();
            QCOMPARE(std::ssize(fused), eager.numel());
            for (std::size_t index = 0; index < fused.size(); ++index) {
                VERIFY_NEAR(fused[index], eager.data_ptr<float>()[index],
                            2e-4 * (1 + std::abs(fused[index])));
            }
        }
    }

    // Otherwise two runs would differ in their last digits, and copies of an image would not tie.
    void anImagesPlaceInItsBatchChangesNoBit() {
        for (const auto& [name, head, classes] : {std::tuple{"resnet20", HeadKind::Linear, 10},
                                                  {"resnet8", HeadKind::DeConfC, 7},
                                                  {"resnet18", HeadKind::Linear, 1000}}) {
            const ResNetSpec spec = namedResNet(name, standardHead(head, classes));
            const Preprocessing preprocessing{.size = spec.usualInput()};
            const Network network = buildResNet(spec);
            const auto executor =
                makeRunnable({network, initialWeights(network, 1)}, preprocessing, c10::kCPU).executor;
            const auto lane = executor->openLane();
            const at::Tensor copies =
                test::madeUpImages(1, preprocessing.size, 1)
                    .repeat({static_cast<std::int64_t>(executor->batchSize()), 1, 1, 1});
            std::memcpy(lane->pixels().data(), copies.data_ptr(), copies.nbytes());
            const std::span<const float> rows = lane->run();
            const std::size_t width = network.layout().rowWidth();
            for (std::size_t index = width; index < rows.size(); ++index) {
                QVERIFY2(rows[index] == rows[index % width],
                         qPrintable(QString("%1, output %2").arg(name).arg(index % width)));
            }
        }
    }

    void everyMissingTensorIsNamed() {
        for (const char* file : {"resnext.safetensors", "deconf_i.safetensors"}) {
            const Weights whole = fixtureWeights(file);
            for (const auto& [name, tensor] : whole) {
                // A linear layer may rightly have no bias.
                if (name.ends_with("num_batches_tracked") || name == "fc.bias") {
                    continue;
                }
                Weights damaged = whole;
                damaged.erase(name);
                VERIFY_CONTAINS(test::messageOf([&] { recognise(damaged); }),
                                QString::fromStdString(name + " is missing"));
            }
        }
    }

    void extraAndMisshapenTensorsAreNamed() {
        Weights weights = fixtureWeights("basic.safetensors");
        weights["layer2.0.se.fc1.weight"] = weights.at("fc.weight");
        VERIFY_CONTAINS(test::messageOf([&] { recognise(weights); }), "layer2.0.se.fc1.weight has no place");
        weights.at("layer2.1.bn1.bias") = weights.at("fc.bias");
        VERIFY_CONTAINS(test::messageOf([&] { recognise(weights); }),
                        "layer2.1.bn1.bias has the shape [5] in place of [4]");
    }

    void aDivergedModelIsRefused() {
        const Weights weights = fixtureWeights("basic.safetensors");
        requireFinite(weights);
        weights.at("layer3.0.conv1.weight").view(-1)[7].fill_(NAN);
        VERIFY_CONTAINS(test::messageOf([&] { requireFinite(weights); }),
                        "NaN or infinite values in layer3.0.conv1.weight");
    }

    void anotherArchitectureIsToldHowToExport() {
        const Weights weights{{"blocks.0.attn.qkv.weight", at::rand({3, 3})}};
        VERIFY_CONTAINS(test::messageOf([&] { recognise(weights); }), "torch.jit.trace");
    }
};
OODSCOPE_TEST(NetworkTest)

#include "network_test.moc"
