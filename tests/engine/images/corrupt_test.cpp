#include "images/corrupt.h"
#include "images/edits.h"
#include "images/preprocess.h"
#include "tests/engine/images/picture_support.h"

#include <set>

using namespace oodscope;
using namespace oodscope::test;

namespace {

Picture flat(PixelSize size, std::array<std::uint8_t, 3> colour) {
    Picture picture{size, std::vector<std::uint8_t>(size.area() * 3)};
    for (std::size_t index = 0; index < picture.rgb.size(); ++index) {
        picture.rgb[index] = colour[index % 3];
    }
    return picture;
}

/// Rings and waves, the same at any size.
Picture scene(PixelSize size) {
    Picture picture = flat(size, {});
    for (std::size_t index = 0; index < picture.rgb.size(); ++index) {
        const std::size_t row = index / 3 / size.width;
        const double x = (static_cast<double>(index / 3 % size.width) + 0.5) / size.width;
        const double y = (static_cast<double>(row) + 0.5) / size.height;
        const double ring = std::sin(22 * std::hypot(x - 0.4, y - 0.55)) > 0 ? 45 : -45;
        picture.rgb[index] = static_cast<std::uint8_t>(
            110 + ring + 40 * std::sin(9 * x + 5 * y * static_cast<double>(index % 3)));
    }
    return picture;
}

double deviationFrom(const Picture& picture, double level) {
    double sum = 0;
    for (const std::uint8_t own : picture.rgb) {
        sum += (own - level) * (own - level);
    }
    return std::sqrt(sum / static_cast<double>(picture.rgb.size()));
}

} // namespace

class CorruptTest : public QObject {
    Q_OBJECT

private slots:
    void everyKindWorksAtAnySize() {
        for (const CorruptionKind kind : allCorruptionKinds) {
            for (const PixelSize size : {PixelSize{1, 1}, {1, 5000}, {3000, 2}, {7, 3}, {500, 375}}) {
                const Picture picture = pattern(size);
                const Picture result = corrupted(picture, {kind, 5}, 1);
                QVERIFY(result.size == size && result.rgb.size() == picture.rgb.size());
                QVERIFY(result.rgb == corrupted(picture, {kind, 5}, 1).rgb);
                QVERIFY(corrupted(picture, {kind, 0}, 1).rgb == picture.rgb);
            }
        }
        VERIFY_CONTAINS(messageOf([] { corrupted(pattern({40000, 1}), {CorruptionKind::Fog, 1}, 0); }),
                        "too long");
    }

    void eachSeverityChangesMore() {
        for (const CorruptionKind kind : allCorruptionKinds) {
            for (const int side : {32, 224}) {
                const Picture clean = scene({side, side});
                double before = 0;
                for (int severity = 1; severity <= Corruption::highestSeverity; ++severity) {
                    const double change = differenceOf(clean, corrupted(clean, {kind, severity}, 7)).mean;
                    QVERIFY2(change > before,
                             qPrintable(
                                 QString("%1 %2 at %3 px").arg(nameOf(kind).data()).arg(severity).arg(side)));
                    before = change;
                }
            }
        }
    }

    void theSeedMattersToTheKindsWithChance() {
        using enum CorruptionKind;
        const std::set fixed{DefocusBlur, ZoomBlur, Brightness, Contrast, Pixelate, JpegCompression};
        const Picture clean = scene({64, 48});
        for (const CorruptionKind kind : allCorruptionKinds) {
            QCOMPARE(corrupted(clean, {kind, 3}, 0).rgb == corrupted(clean, {kind, 3}, 1).rgb,
                     fixed.contains(kind));
        }
    }

    void greyStaysGrey() {
        for (const CorruptionKind kind : allCorruptionKinds) {
            const std::vector<std::uint8_t> rgb = corrupted(flat({28, 28}, {90, 90, 90}), {kind, 4}, 2).rgb;
            for (std::size_t index = 0; index < rgb.size(); index += 3) {
                QVERIFY(rgb[index] == rgb[index + 1] && rgb[index] == rgb[index + 2]);
            }
        }
    }

    void theNoisesHaveTheirStatedStrength() {
        const Picture grey = flat({224, 224}, {128, 128, 128});
        VERIFY_NEAR(deviationFrom(corrupted(grey, {CorruptionKind::GaussianNoise, 2}, 0), 128), 0.12 * 255,
                    0.5);
        // A Poisson count's variance is its mean, and white is 60 photons.
        VERIFY_NEAR(deviationFrom(corrupted(grey, {CorruptionKind::ShotNoise, 1}, 0), 128),
                    std::sqrt(128.0 * 255 / 60), 0.5);
        const Picture salted = corrupted(grey, {CorruptionKind::ImpulseNoise, 4}, 0);
        for (const int level : {0, 255}) {
            VERIFY_NEAR(static_cast<double>(std::ranges::count(salted.rgb, level)) / salted.rgb.size(),
                        0.17 / 2, 0.005);
        }
    }

    void brightnessKeepsTheHueAndContrastTheMean() {
        QVERIFY(corrupted(flat({224, 224}, {102, 50, 20}), {CorruptionKind::Brightness, 2}, 0).rgb ==
                flat({224, 224}, {153, 75, 30}).rgb);
        Picture halves = flat({224, 224}, {0, 100, 40});
        std::copy_n(flat({224, 112}, {200, 100, 60}).rgb.begin(), halves.rgb.size() / 2, halves.rgb.begin());
        const Picture faint = corrupted(halves, {CorruptionKind::Contrast, 3}, 0);
        QVERIFY(std::ranges::equal(std::span(faint.rgb).first(3), std::array{120, 100, 52}));
        QVERIFY(std::ranges::equal(std::span(faint.rgb).last(3), std::array{80, 100, 48}));
    }

    void aBlurGrowsWithThePicture() {
        for (const CorruptionKind kind :
             {CorruptionKind::DefocusBlur, CorruptionKind::MotionBlur, CorruptionKind::ZoomBlur}) {
            const Picture usual = corrupted(scene({224, 224}), {kind, 4}, 3);
            Picture shrunk = usual;
            fitToInput(corrupted(scene({672, 672}), {kind, 4}, 3), {.resize = Resize::Stretch}, shrunk.rgb);
            QVERIFY(differenceOf(usual, shrunk).mean < differenceOf(usual, scene({224, 224})).mean / 5);
        }
    }

    void theLabsEditsDoWhatTheySay() {
        const Picture picture = pattern({9, 9});
        QVERIFY(editedBeforePush(picture, {}, {}).rgb == picture.rgb);
        // Clockwise, the top left corner goes to the top right.
        QCOMPARE(editedBeforePush(picture, {}, LabEdits().with(Knob::Rotate, 90)).rgb[8 * 3 + 1],
                 picture.rgb[1]);
        QVERIFY(editedBeforePush(flat({2, 2}, {0, 100, 200}), flat({2, 2}, {100, 100, 0}),
                                 LabEdits().with(Knob::Blend, 25))
                    .rgb == flat({2, 2}, {25, 100, 150}).rgb);
        const Picture grey = flat({224, 224}, {128, 128, 128});
        VERIFY_NEAR(deviationFrom(editedBeforePush(grey, {}, LabEdits().with(Knob::Noise, 10)), 128), 25.5,
                    0.5);
        QVERIFY(pushed(flat({2, 2}, {10, 250, 7}), {{1, 1}, {-0.1F, 3, 0}}, 8).rgb ==
                flat({2, 2}, {2, 255, 7}).rgb);

        PixelSlopes slopes{{20, 10}, std::vector<float>(600)};
        slopes.rgb[(3 * 20 + 15) * 3 + 2] = -1;
        const HeatMap saliency = saliencyOf(slopes);
        QCOMPARE(saliency.heat[3 * 20 + 15], 255);
        QCOMPARE(saliency.heat[7 * 20 + 3], 0);
    }
};

OODSCOPE_TEST(CorruptTest)
#include "corrupt_test.moc"
