#include "images/image_file.h"
#include "tests/engine/images/picture_support.h"

#include <random>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace oodscope;
using namespace oodscope::test;

namespace {

/// What `action` writes to the standard output and error streams.
std::string chatterOf(const std::function<void()>& action) {
    const ScratchFolder folder;
    std::fflush(nullptr);
    const int log = open((folder / "log").c_str(), O_WRONLY | O_CREAT, 0600);
    const int output = dup(STDOUT_FILENO);
    const int errors = dup(STDERR_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    const QString thrown = messageOf(action);
    std::fflush(nullptr);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    for (const int descriptor : {log, output, errors}) {
        close(descriptor);
    }
    return readFile(folder / "log") + thrown.toStdString();
}

std::string readable(const std::string& name) {
    return readFile(fixture("images/readable") / name);
}

} // namespace

class BadFileTest : public QObject {
    Q_OBJECT

    QString failureOfContents(std::string_view contents) {
        std::filesystem::remove(file_); // Overwriting makes some file systems flush to the disk.
        writeFile(file_, contents);
        return failureOf(file_);
    }

    ScratchFolder folder_;
    std::filesystem::path file_ = folder_ / "image.png";

private slots:
    void saysWhatAFileIs() {
        using namespace std::string_view_literals;
        QCOMPARE(failureOfContents(""), "the file is empty");
        VERIFY_CONTAINS(failureOfContents("BMW and other cars, as plain text"), "not a JPEG, PNG");
        VERIFY_CONTAINS(failureOfContents("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
        VERIFY_CONTAINS(failureOfContents("\0\0\0\030ftypheic\0\0\0\0mif1heic"sv), "HEIC");
        VERIFY_CONTAINS(failureOf(fixture("images/refused/floating-point.tif")), "floating-point");
        VERIFY_CONTAINS(failureOf(fixture("images/refused/bands.tif")), "several bands");
        VERIFY_CONTAINS(failureOf(fixture("images/refused/deep-grey-alpha.tif")), "grey with transparency");
        QCOMPARE(failureOf(folder_ / "gone.png"), "it does not exist");
    }

    void doesNotWaitOnAFifo() {
        QCOMPARE(mkfifo((folder_ / "pipe.png").c_str(), 0600), 0);
        QCOMPARE(failureOf(folder_ / "pipe.png"), "it is not a regular file");
    }

    void namesALackOfPermission() {
        if (geteuid() == 0) {
            QSKIP("root may read any file");
        }
        writeFile(folder_ / "locked.png", readable("mode-rgb.png"));
        std::filesystem::permissions(folder_ / "locked.png", std::filesystem::perms::none);
        VERIFY_CONTAINS(failureOf(folder_ / "locked.png"), "no permission");
    }

    // The file is sparse, and larger than any memory that could hold it.
    void refusesAHugeFileWithoutReadingIt() {
        constexpr std::uintmax_t terabyte = std::uintmax_t{1} << 40U;
        writeFile(file_, "no image");
        std::filesystem::resize_file(file_, terabyte);
        VERIFY_CONTAINS(failureOf(file_), "not a JPEG, PNG");
        writeFile(file_, readable("baseline.jpg"));
        std::filesystem::resize_file(file_, terabyte);
        VERIFY_CONTAINS(failureOf(file_), "limit of 2000 MB");
    }

    void refusesAHugePictureFromItsHeader() {
        for (const std::string extension : {"png", "jpg", "gif", "bmp", "avif", "webp", "tif"}) {
            QCOMPARE(failureOf(fixture("images/refused/huge." + extension)),
                     "its header claims 30000 × 30000 pixels, over the limit of 500 megapixels");
        }
        VERIFY_CONTAINS(failureOf(fixture("images/refused/too-long.png")), "limit of 1000000 on a side");
    }

    void noticesAFileThatChangesWhileItIsRead() {
        writeFile(file_, "before");
        images::ImageFile opened(file_);
        opened.requireUnchanged();
        writeFile(file_, "after");
        VERIFY_CONTAINS(messageOf([&] { opened.requireUnchanged(); }), "changed");
        VERIFY_CONTAINS(messageOf([&] { opened.contents(); }), "changed");
    }

    void saysThatACutOffFileEndsEarly() {
        for (const char* name :
             {"baseline.jpg", "progressive.jpg", "stray-bytes.jpg", "mode-rgb.png", "lossy.webp",
              "still.avif", "still.gif", "mode-rgb.bmp", "mode-rgb.tif", "lzw.tif"}) {
            const std::string whole = readable(name);
            QCOMPARE(name + (": " + failureOfContents(whole.substr(0, whole.size() - 40))),
                     name + QString(": the file ends early"));
        }
    }

    void neverGivesOtherPixelsForACutOffFile_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"baseline.jpg", "progressive.jpg", "restarts.jpg", "stray-bytes.jpg",
                                 "alpha.png", "lossy.webp", "two-frames.webp", "still.avif", "still.gif",
                                 "mode-rgb.bmp", "mode-rgb.tif", "lzw.tif", "jpeg.tif"}) {
            QTest::newRow(name) << name;
        }
    }
    void neverGivesOtherPixelsForACutOffFile() {
        QFETCH(QString, name);
        const std::string whole = readable(name.toStdString());
        const Picture expected = decoded(fixture("images/readable") / name.toStdString());
        for (std::size_t length = 0; length < whole.size(); ++length) {
            if (failureOfContents(whole.substr(0, length)).isEmpty()) {
                QVERIFY2(differenceOf(decoded(file_), expected).largest == 0,
                         qPrintable(QString::number(length)));
            }
        }
    }

    void acceptsAJpegThatLacksOnlyItsEndMarker() {
        const std::string whole = readable("baseline.jpg");
        QCOMPARE(failureOfContents(whole.substr(0, whole.size() - 2)), "");
    }

    void findsLostDataBehindAHarmlessWarning() {
        std::string jpeg = readable("stray-bytes.jpg");
        jpeg.erase(jpeg.size() - 60, 58);
        VERIFY_CONTAINS(failureOfContents(jpeg), "premature end of data segment");
    }

    void meetsRandomDamageWithoutACrashOrAWord() {
        std::mt19937 random(5);
        int failures = 0;
        const std::string chatter = chatterOf([&] {
            for (const auto& entry : casesIn("images/readable.json")) {
                const std::string whole = readable(entry.toObject()["file"].toString().toStdString());
                for (int trial = 0; trial < 10; ++trial) {
                    std::string damaged = whole;
                    damaged[random() % damaged.size()] ^= static_cast<char>(1U << random() % 8);
                    failures += failureOfContents(damaged).isEmpty() ? 0 : 1;
                }
            }
        });
        QCOMPARE(QString::fromStdString(chatter), "");
        QVERIFY(failures > 100);
    }
};

OODSCOPE_TEST(BadFileTest)
#include "bad_file_test.moc"
