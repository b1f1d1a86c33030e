#include "core/error.h"
#include "pipeline/lessons/lesson.h"
#include "tests/support/test_support.h"

#include <random>

using namespace oodscope;
using namespace oodscope::test;

class LessonFileTest : public QObject {
    Q_OBJECT

private slots:
    void settingsCarryOnAndTextIsJoined() {
        const ScratchFolder folder;
        writeFile(folder / "mine.lesson",
                  "\xef\xbb\xbfoodscope lesson 1\r\n// A remark\r\n## One\r\nmodel: plain\r\nrotate: -30\r\n"
                  "image-file: cat.jpg\r\ncheck: auroc(unseen classes, msp) > 0.5\r\n\r\n"
                  "It says {class}\r\nat {{once}.\r\n\r\n\r\nNext.\r\n## Two\r\nview: h-g\r\nkeep: tpr95");
        const Lesson lesson = readLesson(folder / "mine.lesson");
        QCOMPARE(lesson.title, "mine");
        QCOMPARE(lesson.steps.size(), 2);
        std::string text;
        for (const auto& part : lesson.steps[0].text) {
            text += part.index() == 0 ? std::get<0>(part) : "<" + std::get<1>(part).name + ">";
        }
        QCOMPARE(text, "It says <class> at {once}.\nNext.");
        QCOMPARE(std::get<Quantity>(lesson.steps[0].claims.at(0).left).arguments,
                 (std::vector<std::string>{"unseen classes", "msp"}));
        const LessonSetup& second = lesson.steps[1].setup;
        QVERIFY(second.model == DemoModel::Plain && second.edits[Knob::Rotate] == -30 && !second.keep);
        QCOMPARE(second.image.file, folder / "cat.jpg");
        QCOMPARE(lesson.steps[0].setup.view, "Lab");
        QVERIFY(lesson.steps[1].claims.empty());
    }

    void aMistakeIsNamedWithItsLine_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* body, const char* message) {
            QTest::newRow(message) << body << message;
        };
        row("", "has no steps");
        row("Hello", "text before its first");
        row("## a\ncolour: red", "the unknown setting \"colour\" on line 3");
        row("## a\nmodel: big", "one of deconf-c, plain, proser, evidential, on line 3");
        row("## a\nscore: best", "one of auto, msp");
        row("## a\nrotate: 400", "a number from -180 to 180");
        row("## a\nkeep: nan", "a number from 0.001 to 0.999");
        row("## a\nimage: cat.jpg", "a set and a path");
        row("## a\nSome words", "no empty line before it");
        row("## a\ncheck: kept", "none of <, >");
        row("## a\n\nIt is {sureness}", "the unknown quantity \"sureness\" on line 4");
        row("## a\n\nIt is {auroc}", "without its one set");
        row("## a\n\nIt is {kept", "a { with no }");
        row("## a\nview: shift\n\n{class}", "needs \"view: lab\"");
        row("## a\n\n{second.class}", "needs a model under");
    }

    void aMistakeIsNamedWithItsLine() {
        QFETCH(const QString, body);
        QFETCH(const QString, message);
        const QString failure =
            messageOf([&] { parseLesson("oodscope lesson 1\n" + body.toStdString(), "my.lesson"); });
        VERIFY_CONTAINS(failure, message);
        QVERIFY(failure.startsWith("my.lesson "));
    }

    void otherFilesAreRefused() {
        VERIFY_CONTAINS(messageOf([] { parseLesson("", "a"); }), "is not a lesson");
        VERIFY_CONTAINS(messageOf([] { parseLesson("oodscope lesson 2\n## a", "a"); }), "another version");
        VERIFY_CONTAINS(messageOf([] { readLesson("/nowhere/a.lesson"); }), "cannot be read");
    }

    // The parser needs the score registry, and so LibTorch, which the fuzzer is built without.
    void mutantsOfTheBuiltInLessonsAreReadOrRefused() {
        std::mt19937 random(0);
        int read = 0;
        int refused = 0;
        for (const auto& file : std::filesystem::directory_iterator(fixture("../../resources/lessons"))) {
            const std::string whole = readFile(file);
            for (int round = 0; round < 1000; ++round) {
                std::string text = whole;
                const std::string piece = round % 2 == 0 ? whole.substr(random() % whole.size(), random() % 9)
                                                         : std::string(1, static_cast<char>(random()));
                const std::size_t at = random() % text.size();
                text.replace(at, round % 10 == 0 ? std::string::npos : random() % 9, piece);
                try {
                    QVERIFY(!parseLesson(text, "mutant").steps.empty());
                    ++read;
                } catch (const InputError&) {
                    ++refused;
                }
            }
        }
        QVERIFY(read > 0 && refused > 0);
    }

    void aClaimHoldsOnlyIfItIsTrue() {
        auto snapshot = std::make_shared<Snapshot>();
        snapshot->model.emplace();
        snapshot->temperature.value = 2;
        const LessonScene scene{{{snapshot}}};
        for (const char* claim : {"temperature > 1.5", "1 < temperature", "temperature = 2",
                                  "temperature != gamma", "\"a\" != \"b\""}) {
            QVERIFY2(holds(parseClaim(claim), scene), claim);
        }
        for (const char* claim : {"temperature < 2", "temperature = 2.01", "kept != 0", "class != \"a\"",
                                  "auroc(noise) < 2", "gamma != \"a\""}) {
            QVERIFY2(!holds(parseClaim(claim), scene), claim);
        }
    }
};

OODSCOPE_TEST(LessonFileTest)
#include "lesson_file_test.moc"
