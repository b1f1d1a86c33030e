#include "train/batch_source.h"

#include "tests/support/test_support.h"

#include <set>

using namespace oodscope;

namespace {

/// Image n is all of level n + 1.
TrainingImages flatImages(std::size_t count, std::int64_t classes) {
    TrainingImages images{.size = {16, 16}};
    for (std::size_t image = 0; image < count; ++image) {
        images.pixels.insert(images.pixels.end(), images.bytesPerImage(),
                             static_cast<std::uint8_t>(image + 1));
        images.labels.push_back(static_cast<std::int64_t>(image) % classes);
    }
    return images;
}

} // namespace

class BatchSourceTest : public QObject {
    Q_OBJECT

private slots:
    void anEpochServesEachImageOnceAndNeverAlone() {
        std::set<std::ptrdiff_t> paddings;
        for (std::size_t count = 2; count < 20; ++count) {
            for (const double batchSize : {2, 3, 4, 8}) {
                const TrainingImages images = flatImages(count, 3);
                BatchSource batches(images, {.seed = count, .batchSize = batchSize});
                std::multiset<int> served;
                for (std::int64_t step = 0; step < batches.batchesPerEpoch(); ++step) {
                    const TrainingImages batch = batches.at(1, step).images;
                    QVERIFY(batch.labels.size() >= 2 && batch.labels.size() <= std::max(batchSize, 3.0));
                    for (std::size_t row = 0; row < batch.labels.size(); ++row) {
                        const int level = std::ranges::max(batch.pixelsOf(row));
                        QCOMPARE(batch.labels[row], (level - 1) % 3);
                        QVERIFY(std::ranges::count(batch.pixelsOf(row), level) >= 14 * 14 * 3);
                        paddings.insert(std::ranges::count(batch.pixelsOf(row), 0));
                        served.insert(level);
                    }
                }
                QCOMPARE(served.size(), count);
                QCOMPARE(std::set(served.begin(), served.end()).size(), count);
            }
        }
        QVERIFY(paddings.size() > 3);
    }

    void aBatchDependsOnItsPlaceAndTheSeedAlone() {
        const TrainingImages images = flatImages(40, 3);
        const auto pixelsAt = [&](std::uint64_t seed, int epoch) {
            return BatchSource(images, {.seed = seed, .batchSize = 8}).at(epoch, 2).images.pixels;
        };
        BatchSource used(images, {.seed = 1, .batchSize = 8});
        used.at(0, 0);
        QCOMPARE(used.at(3, 2).images.pixels, pixelsAt(1, 3));
        QVERIFY(pixelsAt(1, 3) != pixelsAt(1, 4));
        QVERIFY(pixelsAt(1, 3) != pixelsAt(1 + (std::uint64_t{1} << 32), 3));
    }

    void proserMixesOnlyDifferentClassesInBetaProportions() {
        const TrainingImages images = flatImages(201, 2);
        BatchSource batches(images, {.head = HeadKind::Proser, .batchSize = 201});
        double squares = 0;
        for (int epoch = 0; epoch < 30; ++epoch) {
            const TrainingBatch batch = batches.at(epoch, 0);
            QCOMPARE(batch.partners.size(), 100);
            for (std::size_t pair = 0; pair < 100; ++pair) {
                QVERIFY(batch.images.labels[101 + pair] != batch.images.labels[batch.partners[pair]]);
                squares += std::pow(batch.shares[pair] - 0.5, 2);
            }
        }
        VERIFY_NEAR(squares / 3000, 1.0 / 20, 0.004); // The variance of Beta(2, 2).
        const TrainingImages oneClass = flatImages(6, 1);
        QVERIFY(BatchSource(oneClass, {.head = HeadKind::Proser}).at(0, 0).partners.empty());
    }
};
OODSCOPE_TEST(BatchSourceTest)

#include "batch_source_test.moc"
