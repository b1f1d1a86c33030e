#include "formats/label_file.h"
#include "tests/support/test_support.h"

namespace oodscope::test {
namespace {

using namespace std::string_literals;

QString rowsIn(std::string_view contents) {
    const ScratchFolder scratch;
    writeFile(scratch / "labels", contents);
    QStringList rows;
    for (const LabelRow& row : readLabelFile(scratch / "labels")) {
        rows << QString::fromStdString(row.image + "=" + row.label +
                                       (row.split.empty() ? "" : "@" + row.split));
    }
    return rows.join('|');
}

} // namespace

class LabelFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsAsTheCleanOne_data() {
        QTest::addColumn<std::string>("contents");
        QTest::newRow("clean") << "path,label\na/1.jpg,cat\nb/2.jpg,7\n"s;
        QTest::newRow("no heading") << "a/1.jpg,cat\nb/2.jpg,7"s;
        QTest::newRow("label first") << "cat\ta/1.jpg\n7\tb/2.jpg\n"s;
        QTest::newRow("Excel")
            << "\xef\xbb\xbfsep=;\r\nFile Name;Class\r\na\\1.jpg;cat\r\n;\r\nb\\2.jpg;7,0\r\n"s;
        QTest::newRow("bare returns") << "path,label\ra/1.jpg,cat\rb/2.jpg,7\r"s;
        QTest::newRow("titles")
            << "Labels, 2nd try\nBy:,Ann\n\nDatei,Klasse\na/1.jpg,cat\nb/2.jpg,7\nTotal\n"s;
        QTest::newRow("blanks") << " \"a/1.jpg\" , cat\xc2\xa0\n./b//2.jpg, \"7\",,\n"s;
        QTest::newRow("pandas") << ",image,width,target\n0,a/1.jpg,3,cat\n1,b/2.jpg,4,7.0\n2,c.jpg,5,\n"s;
        QTest::newRow("two lines in a cell")
            << "note,file,label\n\"x\n\"\"y\"\"\",a/1.jpg,cat\n,b/2.jpg,7\n"s;
        QTest::newRow("a list") << "a/1.jpg cat\nb/2.jpg   7 \nc.jpg -1\n"s;
        QTest::newRow("joined") << "path,label\na/1.jpg,cat\npath,label\nb/2.jpg,7\na/1.jpg,cat\n"s;
        QTest::newRow("label beside class") << "path,class,label\n/a/1.jpg,0,cat\n../b/2.jpg,1,7\n"s;
    }

    void readsAsTheCleanOne() {
        QFETCH(std::string, contents);
        QCOMPARE(rowsIn(contents), "a/1.jpg=cat|b/2.jpg=7");
    }

    void keepsZerosSplitsAndOddNames() {
        QCOMPARE(rowsIn(readFile(fixture("labels/spreadsheet.csv"))), "0001=3@train|0002=10@test");
        QCOMPARE(rowsIn("id,kind\n0001,007\n"), "0001=007");
        QCOMPARE(rowsIn("label,key\ncat,ab12\n"), "ab12=cat");
        QCOMPARE(rowsIn("\"a, \"\"b\"\".jpg\",고양이\n"), "a, \"b\".jpg=고양이");
        QCOMPARE(rowsIn("1.jpg;tench, Tinca\n2.jpg;eel, sea\n"), "1.jpg=tench, Tinca|2.jpg=eel, sea");
    }

    void refuses_data() {
        QTest::addColumn<std::string>("contents");
        QTest::addColumn<QString>("said");
        QTest::newRow("empty") << ""s << "no row with both";
        QTest::newRow("one column") << "a.jpg\nb.jpg\n"s << "no row with both";
        QTest::newRow("only headings") << "path,label\n"s << "no row with both";
        QTest::newRow("conflict") << "a.jpg,cat\nb.jpg,eel\n.\\a.jpg,dog\n"s
                                  << R"("a.jpg" two labels: "cat" on line 1 and "dog" on line 3)";
        QTest::newRow("two label columns") << "file,class_id,category\na.jpg,1,cat\n"s
                                           << R"(the labels: line 1 has "class_id", "category")";
        QTest::newRow("two image columns") << "image,mask,label\na.jpg,a.png,cat\n"s
                                           << R"(the images: line 1 has "image", "mask")";
        QTest::newRow("three columns, no heading") << "a.jpg,1,2\n"s << "which column holds the labels";
        QTest::newRow("a bare comma")
            << "path,label\nb.jpg,cat\nbig, old.jpg,dog\n"s << "2 columns on line 3";
        QTest::newRow("an open quote") << "a.jpg,cat\n\"b.jpg,dog\nc.jpg,eel\n"s << "never closed on line 2";
        QTest::newRow("UTF-16") << "\xff\xfex\0,\0y\0"s << "not UTF-8 text on line 1";
        QTest::newRow("workbook") << "PK\x03\x04"s << "Save it as CSV";
        QTest::newRow("COCO") << R"({"images": [], "annotations": []})"s << "is JSON";
    }

    void refuses() {
        QFETCH(std::string, contents);
        QFETCH(QString, said);
        VERIFY_CONTAINS(messageOf([&] { rowsIn(contents); }), said);
    }

    void aListOfImagesIsNoClassList() {
        QVERIFY(startsAsLabelFile(fixture("labels/list.txt")));
        QVERIFY(!startsAsLabelFile(fixture("classes/synsets.txt")));
        QVERIFY(!startsAsLabelFile(fixture("labels/missing.txt")));
    }
};

OODSCOPE_TEST(LabelFileTest)

} // namespace oodscope::test

#include "label_file_test.moc"
