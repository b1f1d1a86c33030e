#include "core/image_names.h"
#include "images/scan.h"
#include "tests/engine/images/picture_support.h"

#include <sys/stat.h>
#include <unistd.h>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

using Names = std::vector<std::string>;

void touch(const ScratchFolder& folder, const Names& paths) {
    for (const std::string& path : paths) {
        writeFile(folder / path, "text");
    }
}

Names pathsOf(const std::vector<Problem>& problems) {
    Names paths(problems.size());
    std::ranges::transform(problems, paths.begin(), &Problem::path);
    return paths;
}

} // namespace

class ScanTest : public QObject {
    Q_OBJECT

private slots:
    void knowsExtensionsInAnyCase() {
        for (const char* name :
             {"a.jpg", "a.JPEG", "b/a.b.Png", "a.webp", "a.TIF", "a.bmp", "a.gif", "a.avif"}) {
            QVERIFY2(hasImageExtension(name), name);
        }
        for (const char* name : {"png", "a.png.txt", "a.png/b", "a.", ""}) {
            QVERIFY2(!hasImageExtension(name), name);
        }
    }

    void listsImagesAndTheirTopFoldersInByteOrder() {
        const ScratchFolder folder;
        const Names paths{"Z.png", "a b/1.png", "a/10.png", "a/2.png", "a/deep/er/1.png", "é/1.png"};
        touch(folder, {paths.rbegin(), paths.rend()});
        touch(folder, {"notes/README.md"});
        fs::create_directory(folder / "empty");
        const ImageList list = scanFolder(folder / "a/..");
        QCOMPARE(list.root, fs::canonical(folder.path()));
        QCOMPARE(list.paths, paths);
        QCOMPARE(list.folders, (Names{"a", "a b", "é"}));
        QCOMPARE(list.folderOf, (std::vector{ImageList::noFolder, 1, 0, 0, 0, 2}));
        QCOMPARE(list.stamps.size(), paths.size());
    }

    void keepsOddNamesIntact() {
        const ScratchFolder folder;
        const Names paths{"<b>, \"x\".png", "=1+1.png", "line\nbreak.png", "사진 🙂.png", "\xFF\xFE.png"};
        touch(folder, paths);
        const ImageList list = scanFolder(folder.path());
        fs::remove(folder / paths.back()); // Qt cannot name it, so could not clean it up.
        QCOMPARE(list.paths, paths);
    }

    void skipsClutterAndMakesNoClassOfIt() {
        const ScratchFolder folder;
        touch(folder, {".DS_Store", ".ipynb_checkpoints/1.png", "README", "__MACOSX/cat/1.png", "cat/._1.jpg",
                       "cat/1.jpg", "cat/Thumbs.db", "labels.csv"});
        const ImageList list = scanFolder(folder.path());
        QCOMPARE(list.paths, Names{"cat/1.jpg"});
        QCOMPARE(list.folders, Names{"cat"});
        QCOMPARE(pathsOf(list.skipped), (Names{".DS_Store", ".ipynb_checkpoints", "README", "__MACOSX",
                                               "cat/._1.jpg", "cat/Thumbs.db", "labels.csv"}));
    }

    void scansARootThatIsItselfHidden() {
        const ScratchFolder folder;
        touch(folder, {".cache/1.png"});
        QCOMPARE(scanFolder(folder / ".cache").paths, Names{"1.png"});
    }

    void knowsImagesWithNoExtensionByContent() {
        const ScratchFolder folder;
        for (const char* name : {"0a1b2c", "frame.0001", "old.bak"}) {
            fs::copy_file(fixture("images/readable/baseline.jpg"), folder / name);
        }
        touch(folder, {"LICENSE"});
        const ImageList list = scanFolder(folder.path());
        QCOMPARE(list.paths, (Names{"0a1b2c", "frame.0001"}));
        QCOMPARE(pathsOf(list.skipped), (Names{"LICENSE", "old.bak"}));
    }

    void endsOnLoopsAndFifos() {
        const ScratchFolder folder;
        touch(folder, {"set/cat/1.png", "other set/1.png"});
        fs::create_directory_symlink("..", folder / "set/cat/back");
        fs::create_directory_symlink("..", folder / "set/up");
        fs::create_symlink("self.png", folder / "set/self.png");
        fs::create_symlink("nowhere", folder / "set/dangling.png");
        QCOMPARE(mkfifo((folder / "set/pipe").c_str(), 0600), 0);
        QCOMPARE(mkfifo((folder / "set/pipe.png").c_str(), 0600), 0);
        const ImageList list = scanFolder(folder / "set");
        QCOMPARE(list.paths, Names{"cat/1.png"});
        QCOMPARE(pathsOf(list.skipped), (Names{"cat/back", "pipe", "pipe.png", "up"}));
        QCOMPARE(pathsOf(list.unreadable), (Names{"dangling.png", "self.png"}));
    }

    void followsLinksOnceAndPrefersAFoldersRealName() {
        const ScratchFolder folder;
        touch(folder, {"set/zebra/1.png", "elsewhere/2.png"});
        fs::create_directory_symlink("zebra", folder / "set/alias");
        fs::create_directory_symlink("../elsewhere", folder / "set/first");
        fs::create_directory_symlink("../elsewhere", folder / "set/second");
        fs::create_symlink("../elsewhere/2.png", folder / "set/linked.png");
        const ImageList list = scanFolder(folder / "set");
        QCOMPARE(list.paths, (Names{"first/2.png", "linked.png", "zebra/1.png"}));
        QCOMPARE(pathsOf(list.skipped), (Names{"alias", "second"}));
    }

    void givesTheStampThatDecodingDoesUntilTheFileChanges() {
        const ScratchFolder folder;
        const auto file = folder / "1.png";
        fs::copy_file(fixture("images/readable/mode-rgb.png"), file);
        const FileStamp scanned = scanFolder(folder.path()).stamps.at(0);
        QCOMPARE(scanned.size, fs::file_size(file));
        QVERIFY(withPicture(file, [](const Picture&) {}) == scanned);

        fs::copy_file(file, folder / "twin");
        fs::last_write_time(folder / "twin", fs::last_write_time(file));
        fs::rename(folder / "twin", file);
        QVERIFY(withPicture(file, [](const Picture&) {}) != scanned);
    }

    void listsAFolderThatItMayNotRead() {
        if (geteuid() == 0) {
            QSKIP("root may read any folder");
        }
        const ScratchFolder folder;
        touch(folder, {"locked/1.png"});
        fs::permissions(folder / "locked", fs::perms::none);
        const ImageList list = scanFolder(folder.path());
        fs::permissions(folder / "locked", fs::perms::owner_all);
        QCOMPARE(pathsOf(list.unreadable), Names{"locked"});
    }

    void refusesWhatIsNoFolder() {
        const ScratchFolder folder;
        touch(folder, {"1.png"});
        QVERIFY_THROWS_EXCEPTION(InputError, scanFolder(folder / "gone"));
        VERIFY_CONTAINS(messageOf([&] { scanFolder(folder / "gone"); }), "does not exist");
        VERIFY_CONTAINS(messageOf([&] { scanFolder(folder / "1.png"); }), "not a folder");
    }

    void stopsWhenAsked() {
        const ScratchFolder folder;
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, scanFolder(folder.path(), source.get_token()));
    }
};

OODSCOPE_TEST(ScanTest)
#include "scan_test.moc"
