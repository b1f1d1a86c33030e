#include "formats/atomic_file.h"
#include "formats/hash.h"
#include "formats/zip_archive.h"
#include "tests/engine/formats/file_size_limit.h"
#include "tests/engine/formats/model_bytes.h"

#include <QScopeGuard>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace oodscope::test {
namespace {

namespace fs = std::filesystem;

void replaceWith(const fs::path& file, const std::string& text) {
    replaceFile(file, [&](std::ostream& out) { out << text; });
}

std::ptrdiff_t entriesIn(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

void unpack(const ZipEntries& entries, const fs::path& folder) {
    const std::string archive = zipOf(entries);
    unpackZip(std::as_bytes(std::span(archive)), folder);
}

} // namespace

class FileWritingTest : public QObject {
    Q_OBJECT

private slots:
    void theDigestIsXxh128() {
        QCOMPARE(hexOf(digestOf({})), "99aa06d3014798d86001c324468d497f");
        QCOMPARE(hexOf({1, 2}), "00000000000000010000000000000002");
    }

    void replacesAFileAndKeepsItsPermissions() {
        const ScratchFolder scratch;
        replaceWith(scratch / "out", "old");
        constexpr auto shared = fs::perms::owner_all | fs::perms::group_write;
        fs::permissions(scratch / "out", shared);
        const std::string longerThanTheBuffer(200'001, '\xff');
        replaceWith(scratch / "out", longerThanTheBuffer);
        QVERIFY(readFile(scratch / "out") == longerThanTheBuffer);
        QCOMPARE(fs::status(scratch / "out").permissions(), shared);
        QCOMPARE(entriesIn(scratch.path()), 1);
    }

    void aFailedWriterLeavesTheOldFile() {
        const ScratchFolder scratch;
        writeFile(scratch / "out", "old");
        const auto failMidway = [](std::ostream& out) {
            out << "new" << std::flush;
            throw std::logic_error("stop");
        };
        QCOMPARE(messageOf([&] { replaceFile(scratch / "out", failMidway); }), "stop");
        QCOMPARE(readFile(scratch / "out"), "old");
        QCOMPARE(entriesIn(scratch.path()), 1);
    }

    void aFullDiskLeavesTheOldFile() {
        const ScratchFolder scratch;
        writeFile(scratch / "out", "old");
        const auto message = [&] {
            const FileSizeLimit limit(1000);
            return messageOf([&] { replaceWith(scratch / "out", std::string(100'000, 'x')); });
        }();
        VERIFY_CONTAINS(message, "out cannot be written: File too large.");
        QCOMPARE(readFile(scratch / "out"), "old");
        QCOMPARE(entriesIn(scratch.path()), 1);
    }

    void saysWhyAPathCannotBeWritten() {
        const ScratchFolder scratch;
        fs::create_symlink("loop", scratch / "loop");
        VERIFY_CONTAINS(messageOf([&] { replaceWith(scratch / "no/out", ""); }),
                        "no/out cannot be written: No such");
        VERIFY_CONTAINS(messageOf([&] { replaceWith(scratch.path(), ""); }), "Is a directory");
        VERIFY_CONTAINS(messageOf([&] { replaceWith(scratch / "loop", ""); }), "symbolic links");
    }

    void writesThroughALink() {
        const ScratchFolder scratch;
        fs::create_symlink("real", scratch / "link");
        for (const char* text : {"made", "replaced"}) {
            replaceWith(scratch / "link", text);
            QVERIFY(fs::is_symlink(scratch / "link"));
            QCOMPARE(readFile(scratch / "real"), text);
        }
    }

    void writesIntoAPipe() {
        const ScratchFolder scratch;
        QCOMPARE(::mkfifo((scratch / "pipe").c_str(), S_IRWXU), 0);
        const int reader = ::open((scratch / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
        const auto closeReader = qScopeGuard([&] { ::close(reader); });
        replaceWith(scratch / "pipe", "rows");
        std::string received(4, ' ');
        QCOMPARE(::read(reader, received.data(), received.size()), 4);
        QCOMPARE(received, "rows");
        QVERIFY(fs::is_fifo(scratch / "pipe"));
    }

    void addsToARedirectedStandardStream() {
        const ScratchFolder scratch;
        {
            const int original = ::dup(STDERR_FILENO);
            const int log = ::creat((scratch / "log").c_str(), S_IRWXU);
            ::dup2(log, STDERR_FILENO);
            const auto restore = qScopeGuard([&] {
                ::dup2(original, STDERR_FILENO);
                ::close(original);
                ::close(log);
            });
            fs::create_symlink("/proc/self/fd/2", scratch / "stderr");
            std::fputs("before ", stderr);
            replaceWith(scratch / "stderr", "rows");
            std::fputs(" after", stderr);
        }
        QCOMPARE(readFile(scratch / "log"), "before rows after");
    }

    void unpacksFoldersAndFiles() {
        const ScratchFolder scratch;
        unpack({{"a/b/고양이.txt", std::string(5000, 'x')}, {"top", ""}, {"bare/", ""}, {"a/b/2", "two"}},
               scratch / "new");
        QCOMPARE(readFile(scratch / "new/a/b/고양이.txt"), std::string(5000, 'x'));
        QCOMPARE(readFile(scratch / "new/a/b/2"), "two");
        QVERIFY(fs::is_regular_file(scratch / "new/top") && fs::is_directory(scratch / "new/bare"));
    }

    void unpacksNothingOutsideItsFolder() {
        const ScratchFolder scratch;
        for (const std::string& name : {std::string("a/../../escaped"), (scratch / "escaped").string()}) {
            VERIFY_CONTAINS(messageOf([&] { unpack({{name, "x"}}, scratch / "new"); }), "outside its folder");
            QVERIFY(!fs::exists(scratch / "escaped"));
        }
    }
};

OODSCOPE_TEST(FileWritingTest)

} // namespace oodscope::test

#include "file_writing_test.moc"
