#include "formats/hash.h"
#include "store/mapped_file.h"
#include "store/output_cache.h"
#include "tests/engine/formats/file_size_limit.h"
#include "tests/support/test_support.h"

#include <QScopeGuard>

#include <future>

namespace oodscope::test {
namespace {

namespace fs = std::filesystem;

constexpr Digest run{1, 2};
constexpr std::size_t width = 3;

Digest keyOf(int image) {
    return digestOf(std::as_bytes(std::span(&image, 1)));
}

std::array<float, width> rowOf(int image) {
    return {static_cast<float>(image), 0.5F, -static_cast<float>(image)};
}

std::optional<OutputChunk> addImages(OutputCache& cache, int first, int count) {
    std::vector<Digest> keys;
    std::vector<float> rows;
    for (int image = first; image < first + count; ++image) {
        keys.push_back(keyOf(image));
        std::ranges::copy(rowOf(image), std::back_inserter(rows));
    }
    return cache.add(keys, rows);
}

/// A hit with the wrong row ends the test.
bool holds(OutputCache& cache, int image) {
    const auto hit = cache.find(keyOf(image));
    if (hit && !std::ranges::equal(hit->chunk.values.subspan(hit->row * width, width), rowOf(image))) {
        throw std::logic_error("the cache gave a wrong row");
    }
    return hit.has_value();
}

bool folderHolds(const fs::path& folder, int image) {
    OutputCache cache(folder, run, width);
    return holds(cache, image);
}

void store(const fs::path& folder, int first, int count) {
    OutputCache cache(folder, run, width);
    addImages(cache, first, count);
}

std::vector<fs::path> filesUnder(const fs::path& folder) {
    std::vector<fs::path> files;
    std::ranges::copy_if(fs::recursive_directory_iterator(folder), std::back_inserter(files),
                         [](const fs::directory_entry& entry) { return entry.is_regular_file(); });
    return files;
}

void writeOldFile(const fs::path& file) {
    writeFile(file, std::string(5000, 'x'));
    fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
}

} // namespace

class OutputCacheTest : public QObject {
    Q_OBJECT

private slots:
    void rowsOutliveTheCacheThatStoredThem() {
        const ScratchFolder scratch;
        OutputCache first(scratch / "a/cache", run, width);
        const auto stored = addImages(first, 0, 5);
        QCOMPARE(stored->values.size(), 5 * width);
        QCOMPARE(first.find(keyOf(4))->chunk.values.data(), stored->values.data());

        OutputCache second(scratch / "a/cache", run, width);
        QVERIFY(holds(second, 0) && holds(second, 4) && !holds(second, 5));
        const float* sharedRows = second.find(keyOf(1))->chunk.values.data();
        QCOMPARE(second.find(keyOf(3))->chunk.values.data(), sharedRows);
        QVERIFY(!OutputCache(scratch / "a/cache", {1, 3}, width).find(keyOf(0)));
        QCOMPARE(fs::status(scratch / "a/cache").permissions(), fs::perms::owner_all);
        QCOMPARE(fs::status(filesUnder(scratch.path()).at(0)).permissions(),
                 fs::perms::owner_read | fs::perms::owner_write);
    }

    void aKeyChangesWithThePathAndEachPartOfTheStamp() {
        const auto keyOf = [](const char* root, const char* path, const FileStamp& stamp) {
            return imageKey(ImageList{.root = root, .paths = {path}}, 0, stamp);
        };
        const Digest key = keyOf("/", "a.png", {1, 2, 3, 4});
        QCOMPARE(keyOf("/", "a.png", {1, 2, 3, 4}), key);
        QVERIFY(keyOf("/", "b.png", {1, 2, 3, 4}) != key);
        QCOMPARE(keyOf("/b", "c/a.png", {}), keyOf("/", "b/c/a.png", {}));
        for (const FileStamp& other : {FileStamp{9, 2, 3, 4}, {1, 9, 3, 4}, {1, 2, 9, 4}, {1, 2, 3, 9}}) {
            QVERIFY(keyOf("/", "a.png", other) != key);
        }
    }

    void noCutOrAlteredByteGoesUnnoticed() {
        const ScratchFolder scratch;
        store(scratch.path(), 0, 2);
        const fs::path file = filesUnder(scratch.path()).at(0);
        const std::string whole = readFile(file);
        for (std::size_t position = 0; position < whole.size(); ++position) {
            std::string altered = whole;
            altered[position] ^= 1;
            for (const std::string& bytes : {altered, whole.substr(0, position)}) {
                writeFile(file, bytes);
                QVERIFY(!folderHolds(scratch.path(), 0) && !folderHolds(scratch.path(), 1));
            }
        }
        QVERIFY(!fs::exists(file));
        store(scratch.path(), 0, 2);
        QVERIFY(folderHolds(scratch.path(), 1));
    }

    void aChunkThatWasCheckedOnceIsCheckedAgainAfterAWrite() {
        const ScratchFolder scratch;
        store(scratch.path(), 0, 20'000);
        QVERIFY(folderHolds(scratch.path(), 0));
        const fs::path file = filesUnder(scratch.path()).at(0);
        std::string altered = readFile(file);
        altered.back() ^= 1;
        writeFile(file, altered);
        QVERIFY(!folderHolds(scratch.path(), 0));
    }

    void spilledRowsLeaveNoFile() {
        const ScratchFolder scratch;
        const QByteArray usual = qgetenv("TMPDIR");
        qputenv("TMPDIR", scratch.path().c_str());
        const auto spilled = spillToDisk(rowOf(4));
        usual.isNull() ? qunsetenv("TMPDIR") : qputenv("TMPDIR", usual);
        QVERIFY(spilled && std::ranges::equal(spilled->values, rowOf(4)) && fs::is_empty(scratch.path()));
    }

    void aLostChunkGivesWayToAnotherCopy() {
        for (const std::size_t lost : {0, 1}) {
            const ScratchFolder scratch;
            store(scratch.path(), 0, 2);
            store(scratch.path(), 1, 2);
            OutputCache cache(scratch.path(), run, width);
            fs::resize_file(filesUnder(scratch.path()).at(lost), 80);
            QVERIFY(holds(cache, 1));
            QVERIFY(holds(cache, 0) != holds(cache, 2));
        }
    }

    void doesWithoutADiskThatRefuses() {
        const ScratchFolder scratch;
        writeFile(scratch / "file", "");
        for (const fs::path& unusable : {scratch / "file/cache", fs::path()}) {
            OutputCache cache(unusable, run, width);
            QVERIFY(!addImages(cache, 0, 1) && !holds(cache, 0));
        }
        OutputCache cache(scratch / "cache", run, width);
        const bool storedOnAFullDisk = [&] {
            const FileSizeLimit limit(100);
            return addImages(cache, 0, 50).has_value();
        }();
        QVERIFY(!storedOnAFullDisk && filesUnder(scratch / "cache").empty());
        QVERIFY(addImages(cache, 0, 50));
    }

    void evictsTheLeastRecentlyUsed() {
        const ScratchFolder scratch;
        for (const int image : {0, 1, 2}) {
            store(scratch.path(), image, 1);
        }
        QVERIFY(folderHolds(scratch.path(), 0));
        OutputCache other(scratch.path(), {7, 7}, width, ChunkFile::sizeFor(1, width) * 7 / 2);
        QVERIFY(addImages(other, 3, 1));
        QVERIFY(folderHolds(scratch.path(), 0) && !folderHolds(scratch.path(), 1) &&
                folderHolds(scratch.path(), 2));
        QVERIFY(!addImages(other, 10, 100));
        QCOMPARE(filesUnder(scratch.path()).size(), 3U);
    }

    void staysUnderItsCapAndEvictedRowsStayValid() {
        const ScratchFolder scratch;
        OutputCache cache(scratch.path(), run, width, 50 * ChunkFile::sizeFor(1, width));
        for (int image = 0; image < 200; ++image) {
            QVERIFY(addImages(cache, image, 1));
            QCOMPARE_LE(filesUnder(scratch.path()).size(), 50U);
        }
        QCOMPARE_GE(filesUnder(scratch.path()).size(), 45U);
        QVERIFY(holds(cache, 0) && !folderHolds(scratch.path(), 0) && folderHolds(scratch.path(), 199));
    }

    void deletesOnlyItsOwnFiles() {
        const ScratchFolder scratch;
        const fs::path own = scratch / hexOf(run);
        const std::string chunkName = hexOf({5, 5}) + ".oodchunk";
        const std::vector kept{scratch / "thesis.tex", scratch / chunkName, scratch / "photos" / chunkName,
                               own / "notes.oodchunk", own / "draft.tmp"};
        std::ranges::for_each(kept, writeOldFile);
        fs::create_directory_symlink("photos", scratch / hexOf({6, 6}));
        const fs::path abandoned = own / (".oodscope-pending-" + hexOf({1, 1}));
        const fs::path beingWritten = own / (".oodscope-pending-" + hexOf({2, 2}));
        writeOldFile(abandoned);
        writeFile(beingWritten, "x");

        OutputCache cache(scratch.path(), run, width, ChunkFile::sizeFor(1, width));
        QVERIFY(addImages(cache, 0, 1) && addImages(cache, 1, 1));
        QVERIFY(std::ranges::all_of(kept, [](const fs::path& file) { return fs::exists(file); }));
        QVERIFY(!fs::exists(abandoned) && fs::exists(beingWritten));
    }

    /// Caches share nothing but the folder, so threads stand in for processes.
    void twoWritersThatEvictEachOtherAreBothRight() {
        const ScratchFolder scratch;
        const auto work = [&](int batch) {
            int hits = 0;
            for (int pass = 0; pass < 30; ++pass) {
                OutputCache cache(scratch.path(), run, width, 4000);
                for (int image = 0; image < 120; ++image) {
                    if (holds(cache, image)) {
                        ++hits;
                    } else {
                        addImages(cache, image, batch);
                    }
                }
            }
            return hits;
        };
        auto other = std::async(std::launch::async, work, 4);
        QVERIFY(work(6) > 0 && other.get() > 0);
    }

    void opensAMillionImages() {
        const ScratchFolder scratch;
        constexpr int images = 1'000'000;
        {
            OutputCache writer(scratch.path(), run, width);
            for (int first = 0; first < images; first += 1000) {
                QVERIFY(addImages(writer, first, 1000));
            }
        }
        OutputCache cache(scratch.path(), run, width);
        for (int image = 0; image < images; image += 97) {
            QVERIFY(holds(cache, image));
        }
    }

    void findsTheUsersCacheFolder() {
        const std::array variables{"HOME", "XDG_CACHE_HOME", "OODSCOPE_CACHE"};
        const std::array before{qgetenv(variables[0]), qgetenv(variables[1]), qgetenv(variables[2])};
        const auto restore = qScopeGuard([&] {
            for (std::size_t index = 0; index < variables.size(); ++index) {
                qputenv(variables[index], before[index]);
            }
        });
        qputenv("HOME", "/home/ada");
        qputenv("XDG_CACHE_HOME", "relative");
        qputenv("OODSCOPE_CACHE", "");
        QCOMPARE(defaultCacheFolder().string(), "/home/ada/.cache/oodscope");
        qputenv("XDG_CACHE_HOME", "/caches");
        QCOMPARE(defaultCacheFolder().string(), "/caches/oodscope");
        qputenv("OODSCOPE_CACHE", "/chosen");
        QCOMPARE(defaultCacheFolder().string(), "/chosen");
    }
};

OODSCOPE_TEST(OutputCacheTest)

} // namespace oodscope::test

#include "output_cache_test.moc"
