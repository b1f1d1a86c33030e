#include "formats/model_file.h"
#include "model/files/stored_weights.h"
#include "model/recognise.h"
#include "tests/support/fixture_input.h"
#include "train/trainer.h"

#include "tests/support/test_support.h"

#include <set>

using namespace oodscope;

namespace {

NativeModel fixtureModel(const char* name) {
    return recognise(weightsFrom(readModelFile(test::fixture("models") / name).weights)).model;
}

Weights trained(const NativeModel& start, const TrainingImages& images, const Recipe& recipe,
                std::uint64_t seed = 0) {
    BatchSource batches(images, Recipe::batchSize, seed);
    return train(start, batches, test::fixturePreprocessing, recipe, c10::kCPU, [](const EpochReport&) {});
}

TrainingImages threeImages() {
    TrainingImages images{.size = test::fixturePreprocessing.size, .labels = {0, 1, 2}};
    for (std::size_t image = 0; image < 3; ++image) {
        std::ranges::copy(test::fixturePixels(image), std::back_inserter(images.pixels));
    }
    return images;
}

} // namespace

class TrainerTest : public QObject {
    Q_OBJECT

private slots:
    void twoStepsMatchPyTorch() {
        TrainingImages black{.size = test::fixturePreprocessing.size, .labels = {0, 0, 1, 3}};
        black.pixels.resize(4 * black.bytesPerImage());
        const Weights weights = trained(fixtureModel("before_training.safetensors"), black, {.epochs = 2});
        for (const auto& [name, expected] : fixtureModel("after_training.safetensors").weights) {
            VERIFY_NEAR(weights.at(name).sub(expected).abs().max().item<double>(), 0, 1e-4);
        }
    }

    void weightDecaySparesH() {
        const NativeModel start = fixtureModel("deconf_c.safetensors");
        const Weights free = trained(start, threeImages(), {.epochs = 1, .weightDecay = 0});
        const Weights decayed = trained(start, threeImages(), {.epochs = 1, .weightDecay = 0.5});
        QVERIFY(!free.at("deconf_c.weight").equal(start.weights.at("deconf_c.weight")));
        QVERIFY(free.at("deconf_c.weight").equal(decayed.at("deconf_c.weight")));
        QVERIFY(!free.at("deconf_g.linear.weight").equal(decayed.at("deconf_g.linear.weight")));
    }

    void theSeedDecidesTheModel() {
        const Network network = fixtureModel("deconf_c.safetensors").network;
        const auto stem = [&](std::uint64_t seed) {
            return trained({network, initialWeights(network, seed)}, threeImages(), {.epochs = 2}, seed)
                .at("conv1.weight");
        };
        QVERIFY(stem(1).equal(stem(1)));
        QVERIFY(!stem(1).equal(stem(2)));
    }

    void anEpochServesEachImageOnceWithItsLabel() {
        TrainingImages images{.size = {16, 16}};
        for (std::uint8_t level = 1; level <= 12; ++level) {
            images.pixels.insert(images.pixels.end(), images.bytesPerImage(), level);
            images.labels.push_back(level);
        }
        BatchSource batches(images, 4, 0);
        std::set<std::int64_t> served;
        std::set<std::ptrdiff_t> paddings;
        for (std::size_t step = 0; step < batches.batchesPerEpoch(); ++step) {
            const TrainingBatch batch = batches.next();
            for (std::size_t row = 0; row < batch.labels.size(); ++row) {
                const auto pixels =
                    std::span(batch.pixels).subspan(row * images.bytesPerImage(), images.bytesPerImage());
                QVERIFY(std::ranges::count(pixels, batch.labels[row]) >= 14 * 14 * 3);
                paddings.insert(std::ranges::count(pixels, 0));
                served.insert(batch.labels[row]);
            }
        }
        QCOMPARE(served.size(), 12);
        QVERIFY(paddings.size() > 1);
    }
};
OODSCOPE_TEST(TrainerTest)

#include "trainer_test.moc"
