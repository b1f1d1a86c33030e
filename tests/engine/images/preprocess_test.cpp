#include "images/preprocess.h"
#include "tests/engine/images/picture_support.h"

#include <QCryptographicHash>

using namespace oodscope;
using namespace oodscope::test;

namespace {

template <typename Enumeration>
Enumeration named(const auto& names, const QJsonValue& name) {
    return static_cast<Enumeration>(std::ranges::find(names, name.toString().toStdString()) - names.begin());
}

std::vector<std::uint8_t> fitted(const Picture& picture, const Preprocessing& preprocessing) {
    std::vector<std::uint8_t> rgb(preprocessing.size.area() * Picture::channels, 0xAB);
    fitToInput(picture, preprocessing, rgb);
    return rgb;
}

Picture plain(PixelSize size, std::uint8_t level) {
    return {size, std::vector(size.area() * Picture::channels, level)};
}

} // namespace

class PreprocessTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheVeryPixelsOfTorchvisionAndTimm_data() {
        QTest::addColumn<PixelSize>("source");
        QTest::addColumn<Preprocessing>("preprocessing");
        QTest::addColumn<QString>("sha256");
        for (const auto& value : casesIn("images/preprocess.json")) {
            const QJsonObject entry = value.toObject();
            const PixelSize source = sizeIn(entry["source"]);
            const Preprocessing preprocessing{
                sizeIn(entry["size"]), named<Resize>(resizeNames, entry["resize"]), entry["crop"].toDouble(),
                named<Interpolation>(interpolationNames, entry["interpolation"])};
            QTest::addRow("%dx%d to %s", source.height, source.width, describe(preprocessing).c_str())
                << source << preprocessing << entry["sha256"].toString();
        }
    }
    void givesTheVeryPixelsOfTorchvisionAndTimm() {
        QFETCH(PixelSize, source);
        QFETCH(Preprocessing, preprocessing);
        QFETCH(QString, sha256);
        const auto rgb = fitted(pattern(source), preprocessing);
        QCOMPARE(QString(QCryptographicHash::hash(rgb, QCryptographicHash::Sha256).toHex()), sha256);
    }

    void leavesAPictureThatFitsAsItIs() {
        const Picture picture = pattern({32, 20});
        for (const Resize resize : {Resize::Crop, Resize::Stretch, Resize::Pad}) {
            QCOMPARE(fitted(picture, {picture.size, resize, 1.0}), picture.rgb);
        }
    }

    // Resized whole before the crop, these would take 200 GB.
    void fitsTheLongestStripsInBoundedMemory() {
        for (const PixelSize strip : {PixelSize{1, 1'000'000}, PixelSize{1'000'000, 1}}) {
            for (const Resize resize : {Resize::Crop, Resize::Stretch}) {
                QCOMPARE(fitted(plain(strip, 77), {.resize = resize}), plain({224, 224}, 77).rgb);
            }
            const auto padded = fitted(plain(strip, 77), {.resize = Resize::Pad});
            QCOMPARE(std::ranges::count(padded, 77), 224 * Picture::channels);
            QCOMPARE(std::ranges::count(padded, 0), 224 * 223 * Picture::channels);
        }
    }

    void refusesABufferOfTheWrongSize() {
        std::vector<std::uint8_t> tooSmall(10);
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, fitToInput(pattern({4, 4}), {}, tooSmall));
    }
};

OODSCOPE_TEST(PreprocessTest)
#include "preprocess_test.moc"
