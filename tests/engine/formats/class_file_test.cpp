#include "formats/class_file.h"
#include "tests/support/test_support.h"

namespace oodscope::test {
namespace {

using namespace std::string_literals;

ClassList classesIn(std::string_view contents) {
    const ScratchFolder scratch;
    writeFile(scratch / "classes", contents);
    return readClassFile(scratch / "classes");
}

QString shownNames(const ClassList& classes) {
    QStringList names;
    for (const ClassName& name : classes) {
        names << QString::fromStdString(name.shown);
    }
    return names.join('|');
}

} // namespace

class ClassFileTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<std::string>("contents");
        QTest::addColumn<QString>("names");
        QTest::newRow("plain") << "cat\ndog"s << "cat|dog";
        QTest::newRow("Windows") << "\xef\xbb\xbf cat \r\n고양이\r\n\r\n \r\n"s << "cat|고양이";
        QTest::newRow("commas and twins") << "crane\ncrane\nsalt, pepper\n"s << "crane|crane|salt, pepper";
        QTest::newRow("bare returns") << "cat\rdog\r"s << "cat|dog";
        QTest::newRow("a table") << "Animals\nid;name\n\"0\";\"cat\";\n;;\n1.0;dog\n"s << "cat|dog";
        QTest::newRow("a column") << "cat,\n\"salt, pepper\"\n"s << "cat|salt, pepper";
        QTest::newRow("digits") << "1\n0\n10\n#\n"s << "1|0|10|#";
        QTest::newRow("some start with numbers") << "7 up\ncola\n3 in 1\n"s << "7 up|cola|3 in 1";
        QTest::newRow("numbered") << "0 cat\n01: hot dog\n2,eel\n"s << "cat|hot dog|eel";
        QTest::newRow("bare WordNet ids") << "n01440764\nn01443537\n"s << "n01440764|n01443537";
        QTest::newRow("list") << "\xef\xbb\xbf [\"cat\", \"dog\"]"s << "cat|dog";
        QTest::newRow("id2label") << R"({"x": 1, "id2label": {"1": "dog", "0": "cat"}})"s << "cat|dog";
        QTest::newRow("keys by value")
            << R"({"0":"a","1":"b","10":"k","2":"c","3":"d","4":"e","5":"f","6":"g","7":"h","8":"i","9":"j"})"s
            << "a|b|c|d|e|f|g|h|i|j|k";
    }

    void reads() {
        QFETCH(std::string, contents);
        QFETCH(QString, names);
        QCOMPARE(shownNames(classesIn(contents)), names);
    }

    void keepsWordNetIdsAndSynonymsAsAliases() {
        QCOMPARE(classesIn("n01440764 tench, Tinca tinca\r\n"),
                 (ClassList{{"tench", {"n01440764", "tench", "Tinca tinca"}}}));
        QCOMPARE(classesIn(R"({"0": ["n01440764", "tench"]})"), (ClassList{{"tench", {"n01440764"}}}));
    }

    void readsImageNetsList() {
        REQUIRE_REAL_DATA();
        const ClassList classes = readClassFile(realData("imagenet/synset_words.txt"));
        QCOMPARE(classes.size(), 1000U);
        QCOMPARE(classes.back().shown, "toilet tissue");
        QCOMPARE(classes.back().aliases.front(), "n15075141");
    }

    void refuses_data() {
        QTest::addColumn<std::string>("contents");
        QTest::addColumn<QString>("said");
        QTest::newRow("empty") << "\n\n"s << "names no classes";
        QTest::newRow("empty list") << "[]"s << "names no classes";
        QTest::newRow("gap") << "cat\n\ndog\n"s << "no name on line 2";
        QTest::newRow("leading gap") << "\ncat\n"s << "no name on line 1";
        QTest::newRow("comment") << "# animals\ncat\n"s << "a comment on line 1";
        QTest::newRow("title over synsets") << "id name\nn01440764 tench\n"s << "on line 1";
        QTest::newRow("title over numbers") << "id name\n0 cat\n1 dog\n"s << "on line 1";
        QTest::newRow("numbered from 1") << "1 cat\n2 dog\n"s << "in place of class 0 on line 1";
        QTest::newRow("out of order") << "0 cat\n2 eel\n1 dog\n"s << "in place of class 1 on line 2";
        QTest::newRow("UTF-16") << "\xff\xfex\0\n\0"s << "not UTF-8 text on line 1";
        QTest::newRow("Latin-1") << "tea\ncaf\xe9\n"s << "not UTF-8 text on line 2";
        QTest::newRow("Python") << "{\n0: 'cat'}"s << "not valid JSON on line 2";
        QTest::newRow("missing key") << R"({"0": "cat", "2": "eel"})"s << R"(no class "1")";
        QTest::newRow("not a name") << R"(["cat", null])"s << "no name for class 1";
    }

    void refuses() {
        QFETCH(std::string, contents);
        QFETCH(QString, said);
        const QString message = messageOf([&] { classesIn(contents); });
        VERIFY_CONTAINS(message, said);
        QVERIFY(message.startsWith("classes "));
    }
};

OODSCOPE_TEST(ClassFileTest)

} // namespace oodscope::test

#include "class_file_test.moc"
