#include "formats/class_file.h"
#include "formats/label_file.h"
#include "formats/threshold/reader.h"
#include "tests/engine/formats/model_bytes.h"

namespace oodscope::test {
namespace {

namespace fs = std::filesystem;

std::string times(const char* part, qsizetype count) {
    return QByteArray(part).repeated(count).toStdString();
}

template <typename Reader>
QString refusalBy(const Reader& read, std::string_view contents, std::uintmax_t paddedTo = 0) {
    const ScratchFolder scratch;
    writeFile(scratch / "file", contents);
    fs::resize_file(scratch / "file", std::max<std::uintmax_t>(contents.size(), paddedTo));
    return messageOf([&] { read(scratch / "file"); });
}

} // namespace

// The limits in docs/limits.md. tests/bench/refusals.py measures what refusing costs.
class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void everyJsonIsBounded_data() {
        QTest::addColumn<std::string>("json");
        QTest::addColumn<QString>("said");
        QTest::newRow("deep") << "{\"a\":" + times("[", 32) + times("]", 32) + "}" << "more than 32 deep";
        QTest::newRow("wide") << "{\"a\":[" + times("0,", 999'999) + "0]}" << "a million values";
        QTest::newRow("long") << "{" + times(" ", 16 << 20) + "}" << "16 MiB";
    }

    void everyJsonIsBounded() {
        QFETCH(std::string, json);
        QFETCH(QString, said);
        VERIFY_CONTAINS(refusalBy(readClassFile, json), said);
        VERIFY_CONTAINS(refusalBy(readThresholdFile, json), said);
        VERIFY_CONTAINS(refusalOf(safetensorsOf(json, 0)), said);
    }

    void jsonAtTheLimitsIsRead() {
        const std::string deepest = times("[", 31) + "\"" + times("[,", 40) + "\"" + times("]", 31);
        QCOMPARE(refusalBy(readClassFile, "{\"id2label\":[\"cat\"],\"a\":" + deepest + "}"), "");
    }

    void textFilesAreBounded() {
        VERIFY_CONTAINS(refusalBy(readClassFile, times("a\n", 500'001)), "500000 lines");
        VERIFY_CONTAINS(refusalBy(readLabelFile, "a.jpg,1" + times("\n", 4'000'001)), "4000000 lines");
        QCOMPARE(refusalBy(readLabelFile, "a.jpg,1" + times("\n", 4'000'000)), "");
        VERIFY_CONTAINS(refusalBy(readLabelFile, "a.jpg,1\n", largestLabelFile + 1), "128 MiB");
    }

    void aPickleIsBoundedByWhatItKeeps() {
        for (const char* instruction : {"\x85", "\x94"}) {
            VERIFY_CONTAINS(refusalOf(zipOf({{"m/data.pkl", "N" + times(instruction, 1'000'000) + "."}})),
                            "millions of Python objects");
        }
    }

    void thePicklesOfAPreZipFileShareOneLimit() {
        const std::string seed = formatFixture("weights-pre-zip.pt");
        const std::string large = "N" + times("\x85", 600'000) + ".";
        VERIFY_CONTAINS(refusalOf(seed.substr(0, seed.find('.') + 1) + large + large),
                        "millions of Python objects");
    }
};

OODSCOPE_TEST(LimitsTest)

} // namespace oodscope::test

#include "limits_test.moc"
