#include "tests/engine/formats/model_bytes.h"

#include <cstring>

namespace oodscope::test {
namespace {

using namespace std::string_literals;

// Pickles that no present-day PyTorch writes, put together from the instructions in Python's pickletools.

std::string text(const std::string& value) {
    return "U"s + static_cast<char>(value.size()) + value;
}

std::string number(std::int64_t value) {
    return "\x8a\x08" + std::string(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string numbers(const std::vector<std::int64_t>& values) {
    std::string tuple = "(";
    for (const std::int64_t value : values) {
        tuple += number(value);
    }
    return tuple + "t";
}

/// A view of the four bytes "abcd".
std::string tensor(std::int64_t offset = 0, const std::vector<std::int64_t>& shape = {4},
                   const std::vector<std::int64_t>& strides = {1}, const std::string& key = "0") {
    return "ctorch._utils\n_rebuild_tensor\n((" + text("storage") + "ctorch\nByteStorage\n" + text(key) +
           text("cpu") + number(4) + "tQ" + number(offset) + numbers(shape) + numbers(strides) + "tR";
}

std::string dictionary(const std::string& key, const std::string& value) {
    return "}" + text(key) + value + "s";
}

std::string checkpoint(const std::string& pickled) {
    return zipOf({{"model/data.pkl", "\x80\x02" + pickled + "."}, {"model/data/0", "abcd"}});
}

std::string repeated(const std::string& part, int times) {
    std::string all;
    while (times-- > 0) {
        all += part;
    }
    return all;
}

QString weightsIn(const std::string& pickled) {
    return describe(modelFrom(checkpoint(pickled)).weights);
}

} // namespace

class PickleTest : public QObject {
    Q_OBJECT

private slots:
    void readsPython2OrderedDicts() {
        QCOMPARE(weightsIn("ccollections\nOrderedDict\n]](" + text("w") + tensor(1, {2}, {2}) + "ea\x85R"),
                 "w torch.uint8 [2] 6264\n");
    }

    void prefersTheCustomaryKeyAtAnyDepth() {
        const std::string other = text("ema") + dictionary("old.weight", tensor()) + "s";
        const std::string own = dictionary("state_dict", dictionary("new.weight", tensor()));
        VERIFY_CONTAINS(weightsIn(dictionary("model", own) + other), "new.weight");
    }

    void oneStateDictUnderTwoKeysIsNotAmbiguous() {
        const std::string first = dictionary("model", dictionary("fc.weight", tensor()) + "q\x01");
        VERIFY_CONTAINS(weightsIn(first + text("state_dict") + "h\x01s"), "fc.weight");
    }

    void survivesDeepNestingAndCycles() {
        const std::string deep = text("deep") + "N" + repeated("\x85", 500'000) + "s";
        const std::string cycle = text("model") + "h\x01s";
        VERIFY_CONTAINS(weightsIn(dictionary("w", tensor()) + "q\x01" + deep + cycle), "61626364");
    }

    void readsPreZipPicklesLongerThanTheFirstAttempt() {
        std::string bytes = formatFixture("weights-pre-zip.pt");
        const std::string poppedBytes = "B\0\0\x20\0"s + std::string(0x200000, 'x') + "0";
        bytes.insert(bytes.find("ccollections"), poppedBytes);
        QCOMPARE(describe(modelFrom(bytes).weights), QString::fromStdString(formatFixture("weights.txt")));
    }

    void refuses_data() {
        QTest::addColumn<std::string>("pickled");
        QTest::addColumn<QString>("said");
        constexpr std::int64_t huge = std::int64_t{1} << 62;
        const auto add = [](const char* name, const std::string& value, const char* said) {
            QTest::newRow(name) << dictionary("w", value) << said;
        };
        add("one past the end", tensor(1), "beyond its data");
        add("negative offset", tensor(-1), "malformed");
        add("negative stride", tensor(3, {4}, {-1}), "malformed");
        add("stride overflows", tensor(0, {5}, {huge}), "impossibly large");
        add("count overflows", tensor(0, {huge, 4}, {0, 0}), "impossibly large");
        add("too few strides", tensor(0, {2, 2}, {1}), "do not match");
        add("many dimensions", tensor(0, std::vector<std::int64_t>(17, 1), std::vector<std::int64_t>(17, 1)),
            "16 dimensions");
        add("no storage", tensor(0, {4}, {1}, "1"), "is missing");
        add("empty stack", "000", "malformed");
        add("unknown memo slot", "h\x09", "malformed");
        add("endless text", "\x8d\xff\xff\xff\xff\xff\xff\xff\xff", "ends early");
        add("endless instructions", repeated("N", 5'000'001), "millions of Python objects");
        add("one list for many dictionaries",
            "ccollections\nOrderedDict\nq\x01](NN\x86" + repeated("2", 9999) + "e\x85q\x02" +
                repeated("h\x01h\x02R", 10'000),
            "millions of Python objects");
    }

    void refuses() {
        QFETCH(std::string, pickled);
        QFETCH(QString, said);
        VERIFY_CONTAINS(refusalOf(checkpoint(pickled)), said);
    }

    void refusesAZipBombFromItsIndex() {
        std::string bytes = checkpoint(dictionary("w", tensor()));
        constexpr std::size_t unpackedSizeField = 24;
        const std::uint32_t claimed = 0xf0000000;
        std::memcpy(&bytes[bytes.rfind("PK\x01\x02") + unpackedSizeField], &claimed, sizeof claimed);
        VERIFY_CONTAINS(refusalOf(bytes), "unpacks to more than");
    }

    void refusesBigEndianData() {
        VERIFY_CONTAINS(refusalOf(zipOf({{"m/data.pkl", "N."}, {"m/byteorder", "big"}})), "big-endian");
    }
};

OODSCOPE_TEST(PickleTest)

} // namespace oodscope::test

#include "pickle_test.moc"
