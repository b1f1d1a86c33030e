#include "formats/safetensors.h"
#include "tests/engine/formats/model_bytes.h"

namespace oodscope::test {

class SafetensorsTest : public QObject {
    Q_OBJECT

private slots:
    void writesWhatItReadsWithTheSameBytesEachTime() {
        const ScratchFolder scratch;
        const TensorFile original = modelFrom(formatFixture("weights.safetensors")).weights;
        writeSafetensors(scratch / "first", original);
        const TensorFile copy = readModelFile(scratch / "first").weights;
        QCOMPARE(describe(copy), describe(original));
        QCOMPARE(copy.metadata, (std::map<std::string, std::string>{{"format", "pt"}}));
        writeSafetensors(scratch / "second", copy);
        QCOMPARE(readFile(scratch / "first"), readFile(scratch / "second"));
    }

    void padsTheHeaderAndPutsWideTypesFirst() {
        const ScratchFolder scratch;
        const std::array<std::byte, 4> zeros{};
        writeSafetensors(scratch / "out", {{{"a", {ElementType::UInt8, {1}, {1}, zeros}},
                                            {"b", {ElementType::Float32, {}, {}, zeros}}}});
        QCOMPARE(readFile(scratch / "out"),
                 safetensorsOf(R"({"a":{"data_offsets":[4,5],"dtype":"U8","shape":[1]},)"
                               R"("b":{"data_offsets":[0,4],"dtype":"F32","shape":[]}}       )",
                               5));
    }

    void refusesToWriteAStridedView() {
        const ScratchFolder scratch;
        const TensorFile views = modelFrom(formatFixture("weights.pt")).weights;
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, writeSafetensors(scratch / "out", views));
        QVERIFY(std::filesystem::is_empty(scratch.path()));
    }

    void aHeaderLengthMaySpellAnotherSignature() {
        std::string header = R"({"w":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}})";
        header.resize(0x0280, ' '); // The first bytes of a pickle.
        QCOMPARE(modelFrom(safetensorsOf(header, 1)).format, ModelFormat::Safetensors);
    }

    void refuses_data() {
        QTest::addColumn<QString>("entry");
        QTest::addColumn<QString>("said");
        const auto add = [](const char* name, const QString& type, const QString& shape,
                            const QString& offsets, const char* said) {
            QTest::newRow(name)
                << QString(R"({"dtype":"%1","shape":%2,"data_offsets":%3})").arg(type, shape, offsets)
                << said;
        };
        add("wrong size", "F32", "[2]", "[4,8]", "does not match its shape");
        add("overlap", "F32", "[1]", "[0,4]", "overlaps");
        add("beyond the end", "F32", "[2]", "[4,12]", "ends early");
        add("stray bytes", "U8", "[1]", "[4,5]", "stray bytes");
        add("negative", "F32", "[-1]", "[4,8]", "whole number");
        add("overflow", "F32", "[4294967296,4294967296]", "[4,4]", "impossibly large");
        add("unknown type", "F8_E5M2", "[4]", "[4,8]", "F8_E5M2");
        add("deep nesting", "F32", QString(200'000, '[') + QString(200'000, ']'), "[4,8]", "32 deep");
        QTest::newRow("no description") << "7" << "header cannot be read";
    }

    void refuses() {
        QFETCH(QString, entry);
        QFETCH(QString, said);
        const std::string first = R"({"a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]},"b":)";
        VERIFY_CONTAINS(refusalOf(safetensorsOf(first + entry.toStdString() + "}", 8)), said);
    }
};

OODSCOPE_TEST(SafetensorsTest)

} // namespace oodscope::test

#include "safetensors_test.moc"
