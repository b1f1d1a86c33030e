#include "core/preprocessing.h"
#include "tests/support/test_support.h"

#include <set>

using namespace oodscope;

class PreprocessingTest : public QObject {
    Q_OBJECT

private slots:
    void strongerChoicesWinAndSilentOnesFallThrough() {
        const PreprocessingChoices user{.crop = 0.5};
        const PreprocessingChoices model{.size = PixelSize{10, 20}, .crop = 0.9};
        QCOMPARE(user.over(model).appliedTo({}), (Preprocessing{.size = {10, 20}, .crop = 0.5}));
    }

    void valuesOutOfRangeAreRefusedByName() {
        const auto refusal = [](const PreprocessingChoices& choices) {
            return test::messageOf([&] { choices.appliedTo({}); });
        };
        VERIFY_CONTAINS(refusal({.size = PixelSize{0, 5}}), "size");
        VERIFY_CONTAINS(refusal({.crop = NAN}), "crop");
        VERIFY_CONTAINS(refusal({.mean = ChannelValues{123, 116, 103}}), "by 255");
        VERIFY_CONTAINS(refusal({.std = ChannelValues{1, 0, 1}}), "std");
    }

    // The cache's key is made from the description.
    void everySettingChangesTheDescription() {
        const std::vector<Preprocessing> variants{{},
                                                  {.size = {224, 225}},
                                                  {.size = {225, 224}},
                                                  {.resize = Resize::Pad},
                                                  {.resize = Resize::Stretch},
                                                  {.crop = 0.875000001},
                                                  {.interpolation = Interpolation::Bicubic},
                                                  {.mean = {0.485, 0.456, 0.4060001}},
                                                  {.std = {0.229, 0.2240001, 0.225}},
                                                  {.bgr = true}};
        std::set<std::string> descriptions;
        for (const Preprocessing& variant : variants) {
            descriptions.insert(describe(variant));
        }
        QCOMPARE(descriptions.size(), variants.size());
    }
};
OODSCOPE_TEST(PreprocessingTest)

#include "preprocessing_test.moc"
