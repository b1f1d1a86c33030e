#include "pipeline/labels/label_offer.h"
#include "tests/support/test_support.h"

#include <numeric>
#include <random>

using namespace oodscope;

namespace {

using Classes = std::vector<std::int32_t>;

/// A model that gives each label's true class with chance `skill`, and otherwise guesses.
std::optional<LabelOffer> offerFor(const Classes& truth, const Classes& present, std::size_t classCount,
                                   double skill, int imagesEach, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<std::string> names;
    Classes nameOfImage;
    SetColumns columns;
    for (const std::int32_t meant : truth) {
        for (int image = 0; image < imagesEach; ++image) {
            nameOfImage.push_back(static_cast<std::int32_t>(names.size()));
            columns.state.push_back(ImageState::Scored);
            columns.predicted.push_back(std::bernoulli_distribution(skill)(random)
                                            ? meant
                                            : static_cast<std::int32_t>(random() % classCount));
        }
        names.push_back(std::to_string(names.size()));
    }
    return findOffer({}, {names, nameOfImage, present}, columns, classCount);
}

Classes classesIn(const std::optional<LabelOffer>& offer) {
    Classes classes;
    for (const auto& [label, meant] : offer.value_or(LabelOffer()).classOfLabel) {
        classes.push_back(meant);
    }
    return classes;
}

Classes inOrder(std::size_t count) {
    Classes classes(count);
    std::iota(classes.begin(), classes.end(), 0);
    return classes;
}

} // namespace

class LabelOfferTest : public QObject {
    Q_OBJECT

private slots:
    void anyOtherOrderIsFound() {
        for (unsigned seed = 0; seed < 30; ++seed) {
            Classes truth = inOrder(10 + 7 * seed);
            std::ranges::shuffle(truth, std::mt19937(seed));
            const auto offer = offerFor(truth, inOrder(truth.size()), truth.size(), 0.8, 30, seed);
            QCOMPARE(classesIn(offer), truth);
            VERIFY_NEAR(offer->accuracy, 0.81, 0.08);
        }
    }

    void twoSwappedClassesAndSomeOfTheClassesAreFound() {
        QCOMPARE(classesIn(offerFor({0, 2, 1, 3, 4}, inOrder(5), 5, 0.9, 30, 1)), (Classes{0, 2, 1, 3, 4}));
        QCOMPARE(classesIn(offerFor({7, 2}, Classes(2, noLabel), 10, 0.9, 30, 1)), (Classes{7, 2}));
    }

    void nothingIsOfferedWithoutEvidence() {
        for (unsigned seed = 0; seed < 100; ++seed) {
            QVERIFY(!offerFor(inOrder(10), inOrder(10), 10, 0.6, 6, seed));   // Right already.
            QVERIFY(!offerFor({0, 1}, Classes(2, noLabel), 2, 0, 30, seed));  // Two cameras.
            QVERIFY(!offerFor({3, 3}, Classes(2, noLabel), 10, 1, 30, seed)); // Both see one class.
            // With an image a label, any predictions would fit some mapping.
            QVERIFY(!offerFor(inOrder(50), Classes(50, noLabel), 1000, 0, 1, seed));
        }
        QVERIFY(!offerFor({4}, {noLabel}, 10, 1, 100, 0));
        QVERIFY(!offerFor({1, 0}, inOrder(2), 2, 1, 14, 0));
    }
};
OODSCOPE_TEST(LabelOfferTest)

#include "label_offer_test.moc"
