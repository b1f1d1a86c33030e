#include "tests/engine/images/picture_support.h"

#include <opencv2/imgcodecs.hpp>

using namespace oodscope;
using namespace oodscope::test;

class DecodeTest : public QObject {
    Q_OBJECT

private slots:
    void matchesPillow_data() {
        QTest::addColumn<QJsonObject>("expected");
        for (const auto& entry : casesIn("images/readable.json")) {
            QTest::newRow(qPrintable(entry.toObject()["file"].toString())) << entry.toObject();
        }
    }
    void matchesPillow() {
        QFETCH(QJsonObject, expected);
        const auto file = fixture("images/readable") / expected["file"].toString().toStdString();
        QCOMPARE(failureOf(file), "");
        const QByteArray rgb = QByteArray::fromHex(expected["rgb"].toString().toLatin1());
        const Picture shown{sizeIn(expected["size"]), {rgb.begin(), rgb.end()}};
        VERIFY_NEAR(differenceOf(decoded(file), shown).largest, 0, expected["tolerance"].toInt());
        VERIFY_NEAR(differenceOf(decodePreview(file, 100), shown).largest, 0, expected["tolerance"].toInt());
    }

    // Pillow cannot write these.
    void rescalesDeepColour_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("bits");
        QTest::newRow("PNG") << "deep.png" << 16;
        QTest::newRow("TIFF") << "deep.tif" << 16;
        QTest::newRow("10-bit AVIF") << "deep.avif" << 10;
        QTest::newRow("12-bit AVIF") << "deep.avif" << 12;
    }
    void rescalesDeepColour() {
        QFETCH(QString, name);
        QFETCH(int, bits);
        const ScratchFolder folder;
        const auto file = folder / name.toStdString();
        const cv::Mat bgr(8, 8, CV_16UC3, cv::Scalar(0.2, 0.6, 1) * ((1 << bits) - 1));
        const std::vector<int> lossless{cv::IMWRITE_AVIF_DEPTH, bits, cv::IMWRITE_AVIF_QUALITY, 100};
        QVERIFY(cv::imwrite(file.string(), bgr, bits < 16 ? lossless : std::vector<int>{}));
        const Picture picture = decoded(file);
        QCOMPARE(std::vector(picture.rgb.begin(), picture.rgb.begin() + 3),
                 (std::vector<std::uint8_t>{255, 153, 51}));
    }

    void shrinksAPreviewUpright() {
        const PixelSize size = decodePreview(fixture("images/readable/turned-6.jpg"), 3).size;
        QCOMPARE(size, (PixelSize{2, 3}));
    }

    void keepsAPixelOfAStripInItsPreview() {
        const ScratchFolder folder;
        for (const char* name : {"strip.png", "strip.jpg"}) {
            QVERIFY(cv::imwrite((folder / name).string(), cv::Mat(5000, 1, CV_8UC1, cv::Scalar(90))));
            const Picture preview = decodePreview(folder / name, 64);
            QCOMPARE(preview.size, (PixelSize{1, 64}));
            QCOMPARE(preview.rgb, std::vector<std::uint8_t>(64 * 3, 90));
        }
    }

    void passesOnWhatTheBorrowerThrows() {
        QVERIFY_THROWS_EXCEPTION(Cancelled, withPicture(fixture("images/readable/baseline.jpg"),
                                                        [](const Picture&) { throw Cancelled(); }));
    }

    void setsRealPhotosUpright() {
        REQUIRE_REAL_DATA();
        const auto landscape = [](int tag) {
            return decodePreview(
                realData("formats/exif-orientation/Landscape_" + std::to_string(tag) + ".jpg"), 200);
        };
        for (int tag = 0; tag <= 8; ++tag) {
            VERIFY_NEAR(differenceOf(landscape(tag), landscape(1)).mean, 0, 3); // Each shows its own number.
        }
        const Picture kimono = decoded(realData("formats/avif/kimono.avif"));
        for (const std::string change :
             {"rotate90", "rotate270", "mirror-horizontal", "mirror-vertical", "mirror-vertical.rotate270"}) {
            VERIFY_NEAR(
                differenceOf(decoded(realData("formats/avif/kimono." + change + ".avif")), kimono).mean, 0,
                4);
        }
    }

    void showsRealJpegsAsTheirPngTwins() {
        REQUIRE_REAL_DATA();
        for (const std::string kind : {"", ".cmyk", ".rgb"}) {
            const std::string stem = realData("formats/go-testdata/video-001" + kind).string();
            VERIFY_NEAR(differenceOf(decoded(stem + ".jpeg"), decoded(stem + ".png")).mean, 0, 5);
        }
    }

    void readsPngSuiteAndRefusesItsCorruptFiles() {
        REQUIRE_REAL_DATA();
        int files = 0;
        for (const auto& entry : std::filesystem::directory_iterator(realData("formats/pngsuite"))) {
            const std::string name = entry.path().filename().string();
            if (name.ends_with(".png")) {
                QVERIFY2(failureOf(entry.path()).isEmpty() != name.starts_with('x'), name.c_str());
                ++files;
            }
        }
        QVERIFY(files > 150);
    }
};

OODSCOPE_TEST(DecodeTest)
#include "decode_test.moc"
