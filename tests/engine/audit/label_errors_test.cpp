#include "audit/label_errors.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;

namespace {

/// Labels from a known model, so that Bayes' rule gives the true answer. The classifier is twice too sure.
struct World {
    static constexpr int classes = 6;

    std::vector<std::array<float, classes>> logits;
    std::vector<LabelledImage> images;
    std::vector<double> trueQuality;
    double wrong = 0;

    World(std::size_t size, double toNext, double toAny, unsigned seed) : logits(size) {
        const auto flip = [&](int truth, int label) {
            return truth == label ? 1 - toNext - toAny
                                  : toAny / (classes - 1) + (label == (truth + 1) % classes ? toNext : 0);
        };
        std::mt19937 random(seed);
        std::normal_distribution<float> normal(0, 4);
        for (auto& row : logits) {
            std::array<double, classes> odds{};
            for (int rival = 0; rival < classes; ++rival) {
                row[rival] = 2 * normal(random);
                odds[rival] = std::exp(row[rival] / 2);
            }
            const int truth = std::discrete_distribution(odds.begin(), odds.end())(random);
            const int label = std::discrete_distribution<int>(classes, 0, classes, [&](double cell) {
                return flip(truth, static_cast<int>(cell));
            })(random);
            double total = 0;
            for (int rival = 0; rival < classes; ++rival) {
                total += odds[rival] * flip(rival, label);
            }
            images.push_back({row.data(), label, {}});
            trueQuality.push_back(odds[label] * flip(label, label) / total);
            wrong += label != truth ? 1 : 0;
        }
    }
};

} // namespace

class LabelErrorsTest : public QObject {
    Q_OBJECT

private slots:
    void qualityIsBayesRule_data() {
        QTest::addColumn<double>("toNext");
        QTest::addColumn<double>("toAny");
        QTest::newRow("uniform") << 0.0 << 0.05;
        QTest::newRow("to one class") << 0.1 << 0.002;
        QTest::newRow("clean") << 0.0 << 0.0;
    }

    void qualityIsBayesRule() {
        QFETCH(double, toNext);
        QFETCH(double, toAny);
        const World world(6000, toNext, toAny, 1);
        double gap = 0;
        double expectedWrong = 0;
        for (auto truth = world.trueQuality.begin();
             const LabelVerdict& verdict : judgeLabels(world.images, World::classes)) {
            gap += std::abs(verdict.quality - *truth++) / 6000;
            expectedWrong += 1 - verdict.quality;
        }
        VERIFY_NEAR(gap, 0, 0.01);
        VERIFY_NEAR(expectedWrong, world.wrong, 12 + 0.12 * world.wrong);
    }

    void aWeakClassifiersBlindMistakesAreNoLabelErrors() {
        World world(6000, 0, 0, 2);
        for (std::size_t image = 0; image < 25; ++image) {
            world.logits[image][(world.images[image].label + 1) % World::classes] += 60;
        }
        const std::vector<LabelVerdict> verdicts = judgeLabels(world.images, World::classes);
        QVERIFY(verdicts.front().quality < 0.5);
        QVERIFY(std::ranges::none_of(verdicts, &LabelVerdict::isError));
    }

    void neighboursSpeakWhereTheLogitsSayLittle() {
        const std::array<float, 3> flat{};
        std::vector<LabelledImage> images;
        images.reserve(300);
        for (int image = 0; image < 300; ++image) {
            images.push_back({flat.data(), (image + (image < 6 ? 1 : 0)) % 3, std::vector(20, image % 3)});
            // Where the neighbours are divided, their majority is still right.
            std::fill_n(images.back().neighbourLabels.begin(), image < 6 ? 0 : image % 8, (image + 1) % 3);
        }
        for (int image = 0; const LabelVerdict& verdict : judgeLabels(images, 3)) {
            QCOMPARE(verdict.quality < 0.5, image < 6);
            QVERIFY(image >= 6 || verdict.suggested == image % 3);
            ++image;
        }
    }

    void aLookalikeClassThatTheFolderLacksIsNoError() {
        // The model calls half of class 0 by a third name, but tells the folder's two classes apart.
        const std::array<std::array<float, 3>, 3> logits{{{6, 0, 3}, {0, 6, 0}, {6, 0, 8}}};
        std::vector<LabelledImage> images;
        images.reserve(300);
        for (int image = 0; image < 300; ++image) {
            images.push_back({logits[image % 3].data(), image % 3 == 1 ? 1 : 0, {}});
        }
        QVERIFY(std::ranges::min(judgeLabels(images, 3), {}, &LabelVerdict::quality).quality > 0.9);
    }
};

OODSCOPE_TEST(LabelErrorsTest)

#include "label_errors_test.moc"
