#include "pipeline/labels/label_rows.h"
#include "tests/support/test_support.h"

using namespace oodscope;

namespace {

SetView setAt(const std::filesystem::path& root, std::vector<std::string> paths, Role role = Role::Id) {
    return {.role = role,
            .images = std::make_shared<const ImageList>(ImageList{.root = root, .paths = std::move(paths)})};
}

struct Matched {
    QString labels; ///< "cat -|dog": a word for each image, and a bar between sets.
    QString notes;
};

Matched match(const std::vector<LabelRow>& rows, const std::vector<SetView>& sets,
              const char* file = "/elsewhere/labels.csv") {
    QStringList all;
    QStringList notes;
    for (const ListedLabels& set : matchRows({file, {}, rows}, sets)) {
        QStringList words;
        for (const std::int32_t name : set.nameOfImage) {
            words << (name == noLabel ? "-" : set.names.at(name).c_str());
        }
        all << words.join(' ');
        for (const std::string& note : set.notes) {
            notes << note.c_str();
        }
    }
    return {all.join('|'), notes.join('\n')};
}

} // namespace

class LabelRowsTest : public QObject {
    Q_OBJECT

private slots:
    void aRowMaySpellItsImageInManyWays_data() {
        QTest::addColumn<std::string>("image");
        for (const char* image : {"a/0001.jpg", "0001.jpg", "0001", "1", "A/0001.JPG", "val/a/0001.jpg",
                                  "data/val/a/0001", "C:/Users/ann/val/a/0001.jpg", "0001.png"}) {
            QTest::newRow(image) << std::string(image);
        }
    }

    void aRowMaySpellItsImageInManyWays() {
        QFETCH(std::string, image);
        QCOMPARE(match({{image, "cat"}}, {setAt("/data/val", {"a/0001.jpg", "a/0010.jpg"})}).labels, "cat -");
    }

    void accentsMatchHoweverTheyAreStored() {
        QCOMPARE(
            match({{"cafe\u0301.jpg", "cat"}}, {setAt("/d", {"CAF\u00c9.jpg", "cafe.jpg", "caf\xe9.jpg"})})
                .labels,
            "cat - -");
    }

    void whatIsLeftOverIsCounted() {
        const Matched found = match({{"1.jpg", "cat"}, {"train/2.jpg", "dog", "", 3}, {"02.jpg", "eel"}},
                                    {setAt("/data/val", {"1.jpg", "2.jpg", "3.jpg"})});
        QCOMPARE(found.labels, "cat - -");
        VERIFY_CONTAINS(found.notes, "no label for 2 of its 3 images");
        VERIFY_CONTAINS(found.notes, "match no image: 2 of 3, first train/2.jpg on line 3");
    }

    void theCloserNameWins() {
        QCOMPARE(match({{"a.jpg", "cat"}, {"a.png", "dog"}, {"1", "eel"}, {"01", "fox"}},
                       {setAt("/d", {"01.jpg", "1.jpg", "A.jpg", "a.jpg", "a.png"})})
                     .labels,
                 "fox eel - cat dog");
    }

    void oneFileCoversSeveralSets() {
        const std::vector sets{setAt("/d/train", {"1.jpg"}, Role::Fit), setAt("/d/test", {"1.jpg"})};
        QCOMPARE(match({{"train/1.jpg", "cat"}, {"test/1.jpg", "dog"}}, sets).labels, "cat|dog");
        QCOMPARE(match({{"1.jpg", "cat", "train"}, {"1.jpg", "dog", "test"}}, sets).labels, "cat|dog");
        QCOMPARE(match({{"1.jpg", "cat"}}, sets, "/d/train.csv").labels, "cat|");
        QCOMPARE(match({{"1.jpg", "cat"}}, sets, "/d/test/labels.csv").labels, "|cat");
    }

    void aRowThatFitsTwoImagesLabelsNeither() {
        const Matched found = match({{"1.jpg", "cat"}, {"2.jpg", "dog"}},
                                    {setAt("/d/a", {"1.jpg", "2.jpg"}), setAt("/d/b", {"1.jpg"})});
        QCOMPARE(found.labels, "- dog|");
        VERIFY_CONTAINS(found.notes, "need a longer path");
    }

    void outliersAndNestedSetsContestNothing() {
        const Matched found = match({{"1.jpg", "cat"}, {"2.jpg", "unknown"}},
                                    {setAt("/d/a", {"1.jpg"}), setAt("/d", {"a/1.jpg"}),
                                     setAt("/noise", {"1.jpg", "2.jpg"}, Role::Ood)});
        QCOMPARE(found.labels, "cat|cat|");
        QCOMPARE(found.notes, "");
    }

    void rowsForOneSplitDoNotLabelItsNamesakesInAnother() {
        const test::ScratchFolder folder;
        for (const char* file : {"train/0.png", "test/0.png", "test/1.png", "val/2.png"}) {
            test::writeFile(folder / file, "");
        }
        test::writeFile(folder / "l.csv", "path,label,split\n0.png,cat,train\n1.png,dog,train\n"
                                          "2.png,eel,train\n1.png,,test\n");
        const std::vector<LabelRow> rows = readLabelFile(folder / "l.csv");
        QCOMPARE(match(rows, {setAt(folder / "test", {"0.png", "1.png"})}).labels, "");
        // This one was moved out of train.
        QCOMPARE(match(rows, {setAt(folder / "val", {"2.png"}), setAt(folder / "train", {"0.png"})}).labels,
                 "eel|cat");
    }

    void masksAndResizedCopiesAreNoOtherSplit() {
        const test::ScratchFolder folder;
        for (const char* file : {"images/0.png", "labels/0.png", "val/0.png", "val_256/0.png"}) {
            test::writeFile(folder / file, "");
        }
        QCOMPARE(match({{"0.png", "cat"}}, {setAt(folder / "images", {"0.png"})}).labels, "cat");
        QCOMPARE(match({{"0.png", "cat"}}, {setAt(folder / "val_256", {"0.png"})}, "/d/val.txt").labels,
                 "cat");
        QCOMPARE(match({{"0.png", "cat", "train"}, {"0.png", "", "test"}},
                       {setAt("/latest/train_images", {"0.png"})})
                     .labels,
                 "cat");
    }

    void rowsForANeighbourAreNotTakenForAMovedFolder() {
        const test::ScratchFolder folder;
        test::writeFile(folder / "train/images/1.jpg", "");
        QCOMPARE(match({{"train/images/1.jpg", "cat"}}, {setAt(folder / "val/images", {"1.jpg"})}).labels,
                 "");
    }
};
OODSCOPE_TEST(LabelRowsTest)

#include "label_rows_test.moc"
