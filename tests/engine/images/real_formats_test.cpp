#include "images/scan.h"
#include "tests/engine/images/picture_support.h"

#include <QImage>
#include <QProcess>

using namespace oodscope;
using namespace oodscope::test;

namespace {

Picture pictureIn(const std::filesystem::path& file) {
    const QImage image = QImage(QString::fromStdString(file)).convertToFormat(QImage::Format_RGB888);
    Picture picture{{image.width(), image.height()}, {}};
    for (int y = 0; y < image.height(); ++y) {
        picture.rgb.insert(picture.rgb.end(), image.scanLine(y), image.scanLine(y) + 3 * image.width());
    }
    return picture;
}

} // namespace

class RealFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void everyFileAgreesWithPillow() {
        REQUIRE_REAL_DATA();
        if (QProcess::execute("python3", {"-c", "import PIL, numpy"}) != 0) {
            QSKIP("there is no python3 with Pillow and NumPy on the PATH");
        }
        const ImageList list = scanFolder(realData("formats"));
        const ScratchFolder pillows;
        QCOMPARE(QProcess::execute("python3", {fixture("../engine/images/pillow_pixels.py").c_str(),
                                               list.root.c_str(), pillows.path().c_str()}),
                 0);
        QVERIFY(list.size() > 180);
        QStringList unlike;
        for (const std::filesystem::path file : list.paths) {
            const std::string name = file.filename().string();
            const Picture ours = decoded(list.root / file);
            const std::filesystem::path theirs = pillows / (name + ".ppm");
            const bool isAvif = name.ends_with(".avif");
            // Every AVIF is the one photo, stored turned or mirrored.
            const bool hasTwin = !isAvif || exists(theirs);
            const Difference gap =
                differenceOf(ours, hasTwin ? pictureIn(theirs) : decoded(list.root / "avif/kimono.jpg"));
            // Of 16 bits of colour Pillow keeps the upper byte, where we round.
            const int allowed = name.ends_with("16.png") ? 2 : 0;
            if (isAvif ? gap.mean > (hasTwin ? 1 : 4) : gap.largest > allowed) {
                unlike << QString("%1 by %2, %3 on average").arg(name.c_str()).arg(gap.largest).arg(gap.mean);
            }
        }
        QVERIFY2(unlike.isEmpty(), qPrintable(unlike.join('\n')));
    }
};

OODSCOPE_TEST(RealFormatsTest)
#include "real_formats_test.moc"
