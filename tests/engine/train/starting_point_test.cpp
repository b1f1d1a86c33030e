#include "formats/model_config.h"
#include "model/eager.h"
#include "model/families/named.h"
#include "model/heads.h"
#include "train/objective.h"
#include "train/starting_point.h"
#include "train/trainer.h"

#include "tests/engine/model/seeded_networks.h"
#include "tests/engine/train/oracle.h"

#include <QJsonArray>

using namespace oodscope;

namespace {

constexpr auto classifierHeads = static_cast<std::size_t>(HeadKind::CalDetr);

/// The largest difference between a model's rows, and those of what its weights are recognised as.
double errorAfterReloading(const NativeModel& model, const StatedNetwork& stated, const at::Tensor& input) {
    const StatedNetwork stored = configFromMetadata(metadataOf({.network = stated}))->network;
    return test::relativeError(forward(recognise(model.weights, stored).model, input).rows(),
                               forward(model, input).rows());
}

} // namespace

class StartingPointTest : public QObject {
    Q_OBJECT

private slots:
    /// The counts are those of the papers' public code, for ten classes.
    void namedNetworksHaveTheirPublishedSizes() {
        for (const auto& [name, parameters] : {std::pair{"resnet20", 269'722},
                                               {"resnet34-cifar", 21'282'122},
                                               {"wrn-40-2", 2'243'546},
                                               {"wrn-28-10", 36'479'194},
                                               {"densenet-bc-100", 769'162}}) {
            QCOMPARE(countParameters(namedNetwork(name, standardHead(HeadKind::Linear, 10))), parameters);
        }
    }

    void eachFamilyTrainsUnderEachHeadAndIsKnownAgain() {
        const TrainingImages images = test::oracleImages();
        const at::Tensor input = inputOf(images.pixels, images.size,
                                         Normaliser(test::oraclePreprocessing, 3, c10::kCPU), c10::kCPU);
        for (const char* name : {"cnn", "resnet8", "wrn-16-2", "densenet-bc-40"}) {
            for (std::size_t head = 0; head < classifierHeads; ++head) {
                Recipe recipe = usualRecipe(static_cast<HeadKind>(head), Origin::Scratch);
                recipe.plainShare = 0;
                const NativeModel start = freshModel(name, 4, recipe);
                Trainer trainer(start.network, {start.weights}, images, test::oraclePreprocessing, recipe,
                                c10::kCPU);
                trainer.step();
                const NativeModel trained{start.network, trainer.state().weights};
                const std::string stem = std::get<Convolution>(start.network.layers.front()).weight();
                QVERIFY(!trained.weights.at(stem).equal(start.weights.at(stem)));
                QCOMPARE(recognise(trained.weights, {.kind = name}).model.network.head.kind, recipe.head);
                QCOMPARE(errorAfterReloading(trained, {.kind = name}, input), 0);
            }
        }
    }

    void aKeptLastLayerKeepsItsClassesLogits() {
        const NativeModel model = test::oracleModel("proser");
        const at::Tensor input = at::zeros({1, 3, 8, 8}).add(0.3);
        const NativeModel next = withHead(model, {}, 2, std::vector<std::int64_t>{1, 3},
                                          {.head = HeadKind::Proser, .placeholders = 7});
        VERIFY_NEAR(
            test::relativeError(forward(next, input).logits, forward(model, input).logits.slice(1, 1, 4, 2)),
            0, 1e-6);
        QCOMPARE(next.weights.at("proser.bias").abs().sum().item<double>(), 0);
        QCOMPARE(next.weights.at("proser.weight").size(0), 7);
        QVERIFY(
            !withHead(model, {}, 2, std::vector<std::int64_t>{1, 3}, {}).weights.contains("proser.weight"));
    }

    void everyNativeModelTakesAnotherHead() {
        std::size_t turn = 0;
        for (const QString& name : test::seededNetworks().keys()) {
            const QJsonObject network = test::seededNetworks()[name].toObject();
            StatedNetwork stated = test::statedFor(network);
            const NativeModel model = recognise(test::seededWeights(network), stated).model;
            if (countParameters(model.network) > 1'000'000) {
                continue;
            }
            stated.hasClassifier = false;
            const PixelSize size{network["size"][1].toInt(), network["size"][0].toInt()};
            const at::Tensor pixels = test::seededImages(size.height, size.width);
            const auto* bytes = pixels.const_data_ptr<std::uint8_t>();
            const TrainingImages images{size, {bytes, bytes + pixels.numel()}, {0, 1}};
            const Preprocessing preprocessing{.size = size};
            // PROSER keeps the last layer where it can, and the others take turns.
            for (const HeadKind head : {HeadKind::Proser, static_cast<HeadKind>(turn++ % classifierHeads)}) {
                const Recipe recipe = usualRecipe(head, Origin::Model);
                const auto rows = head == HeadKind::Proser && canKeepLastLayer(model.network.head, recipe)
                                      ? Shape{0, 1}
                                      : Shape{};
                const NativeModel start = withHead(model, stated, 2, rows, recipe);
                Trainer trainer(start.network, {start.weights}, images, preprocessing, recipe, c10::kCPU);
                trainer.step();
                const at::Tensor input = Normaliser(preprocessing, 3, c10::kCPU)(pixels);
                QVERIFY2(errorAfterReloading({start.network, trainer.state().weights}, stated, input) == 0,
                         qPrintable(name));
            }
        }
        QVERIFY(turn > 30);
    }
};
OODSCOPE_TEST(StartingPointTest)

#include "starting_point_test.moc"
