#include "core/error.h"
#include "formats/hash.h"
#include "tests/engine/formats/model_bytes.h"

#include <QElapsedTimer>
#include <QRandomGenerator>

#include <sys/stat.h>

namespace oodscope::test {

using namespace std::string_literals;

class ModelFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatPyTorchWrote_data() {
        QTest::addColumn<ModelFormat>("format");
        QTest::newRow("weights.safetensors") << ModelFormat::Safetensors;
        for (const char* name : {"weights.pt", "weights-no-crc.pt", "training-cuda.pt"}) {
            QTest::newRow(name) << ModelFormat::TorchZip;
        }
        for (const char* name :
             {"weights-pre-zip.pt", "unusual-place.pt", "training-protocol-2.pt", "training-protocol-3.pt",
              "training-protocol-4.pt", "training-protocol-5.pt"}) {
            QTest::newRow(name) << ModelFormat::TorchLegacy;
        }
    }

    void readsWhatPyTorchWrote() {
        QFETCH(ModelFormat, format);
        const std::string bytes = formatFixture(QTest::currentDataTag());
        const ModelFile model = modelFrom(bytes);
        QCOMPARE(model.format, format);
        QCOMPARE(describe(model.weights), QString::fromStdString(formatFixture("weights.txt")));
        QCOMPARE(model.digest, digestOf(std::as_bytes(std::span(bytes))));
        QVERIFY(!model.graph);
        QVERIFY(!std::filesystem::exists("made-by-a-pickle"));
    }

    void viewsShareOneCopyOfTheirStorage() {
        const auto tensors = modelFrom(formatFixture("weights.pt")).weights.tensors;
        QCOMPARE(tensors.at("view.offset").bytes.data(),
                 tensors.at("view.transposed").bytes.data() + 5 * sizeof(float));
    }

    void handsBackTorchScriptUnread() {
        const std::string bytes = formatFixture("script.pt");
        const ModelFile model = modelFrom(bytes);
        QCOMPARE(model.format, ModelFormat::TorchScript);
        QVERIFY(std::ranges::equal(*model.graph, std::as_bytes(std::span(bytes))));
        QVERIFY(model.weights.tensors.empty());
    }

    void readsARealPreZipCheckpoint() {
        REQUIRE_REAL_DATA();
        const auto file = realData("cifar/resnet20.th");
        const ModelFile model = readModelFile(file);
        QCOMPARE(model.format, ModelFormat::TorchLegacy);
        QCOMPARE(model.weights.tensors.size(), 97U);
        QCOMPARE(model.weights.tensors.at("module.linear.weight").shape, (std::vector<std::int64_t>{10, 64}));
        const std::string bytes = readFile(file);
        QCOMPARE(model.digest, digestOf(std::as_bytes(std::span(bytes))));
    }

    void knowsOnnxUnderAnyName() {
        const std::string bytes = formatFixture("model.onnx");
        const ModelFile model = modelFrom(bytes);
        QCOMPARE(model.format, ModelFormat::Onnx);
        QVERIFY(std::ranges::equal(*model.graph, std::as_bytes(std::span(bytes))));
    }

    void saysWhatAnUnusableFileIs_data() {
        QTest::addColumn<std::string>("bytes");
        QTest::addColumn<QString>("said");
        for (const auto& [name, said] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"module.pt", "whole pickled model"},
                 {"module-pre-zip.pt", "whole pickled model"},
                 {"exported.pt2", "torch.export program"},
                 {"two-models.pt", R"(("teacher", "student"))"},
                 {"no-tensors.pt", "no named tensors"},
                 {"plain.pkl", "Python pickle"},
                 {"sparse.pt", "_rebuild_sparse_tensor"},
                 {"complex.pt", R"("fc.weight" in a form)"},
                 {"float8.pt", "float8_e4m3fn"},
                 {"endless.pt", "claim more than"},
                 {"timm-config.json", "not a model"}}) {
            QTest::newRow(name) << formatFixture(name) << said;
        }
        QTest::newRow("empty") << ""s << "is empty";
        QTest::newRow("LFS") << "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"s
                             << "git lfs pull";
        QTest::newRow("HTML") << "\n<!DOCTYPE html><title>Sign in</title>"s << "web page";
        QTest::newRow("PNG") << "\x89PNG\r\n\x1a\n"s << "is an image";
        QTest::newRow("JPEG") << "\xff\xd8\xff\xe0\0\x10JFIF"s << "is an image";
        QTest::newRow("gzip") << "\x1f\x8b\x08"s << "compressed archive";
        QTest::newRow("zip") << zipOf({{"photos/cat.jpg", "x"}}) << "zip archive, but";
        for (const char* name : {"weights.pt", "weights-pre-zip.pt", "weights.safetensors", "script.pt"}) {
            const std::string whole = formatFixture(name);
            QTest::addRow("half of %s", name) << whole.substr(0, whole.size() / 2) << "cut-off download";
            QTest::addRow("most of %s", name) << whole.substr(0, whole.size() - 1) << "cut-off download";
        }
        std::string altered = formatFixture("weights.pt");
        altered[altered.find("0.weight")] = '7';
        QTest::newRow("altered") << altered << "fails its checksum";
    }

    void saysWhatAnUnusableFileIs() {
        QFETCH(std::string, bytes);
        QFETCH(QString, said);
        QVERIFY_THROWS_EXCEPTION(InputError, modelFrom(bytes));
        const QString message = refusalOf(bytes);
        VERIFY_CONTAINS(message, said);
        QVERIFY2(message.startsWith("model.bin ") && message.endsWith('.'), qPrintable(message));
    }

    void refusesWhatIsNoFile() {
        const ScratchFolder scratch;
        QCOMPARE(::mkfifo((scratch / "pipe.pt").c_str(), S_IRWXU), 0);
        VERIFY_CONTAINS(messageOf([&] { readModelFile(scratch / "pipe.pt"); }), "pipe.pt is a pipe");
        VERIFY_CONTAINS(messageOf([&] { readModelFile(scratch.path()); }), "is a folder");
        VERIFY_CONTAINS(messageOf([&] { readModelFile(scratch / "gone.pt"); }),
                        "gone.pt cannot be read: No such file");
    }

    void refusesAHugeFileWithoutReadingIt() {
        const ScratchFolder scratch;
        for (const std::string& start : {"a film"s, "PK\x03\x04"s, "\x80\x04"s, safetensorsOf("{}", 0)}) {
            writeFile(scratch / "huge", start);
            std::filesystem::resize_file(scratch / "huge", std::uint64_t{15} << 30);
            QElapsedTimer timer;
            timer.start();
            QVERIFY_THROWS_EXCEPTION(InputError, readModelFile(scratch / "huge"));
            QCOMPARE_LT(timer.elapsed(), 2000);
        }
    }

    void everyTruncationIsRefused_data() { addMutatedFixtures(); }

    void everyTruncationIsRefused() {
        QFETCH(const std::string, whole);
        for (std::size_t size = 0; size < whole.size(); ++size) {
            QVERIFY_THROWS_EXCEPTION(InputError, modelFrom(std::string_view(whole).substr(0, size)));
        }
    }

    void alteredBytesLoadInBoundsOrAreRefused_data() { addMutatedFixtures(); }

    void alteredBytesLoadInBoundsOrAreRefused() {
        QFETCH(const std::string, whole);
        QRandomGenerator random(1);
        const int rounds = std::max(2000, qEnvironmentVariableIntValue("OODSCOPE_TEST_MUTATIONS"));
        int refused = 0;
        for (int round = 0; round < rounds; ++round) {
            std::string bytes = whole;
            for (int changes = 1 + round % 3; changes > 0; --changes) {
                char& byte = bytes[random.bounded(static_cast<int>(bytes.size()))];
                byte =
                    static_cast<char>(round % 2 == 0 ? random.bounded(256) : byte ^ (1 << random.bounded(8)));
            }
            try {
                describe(modelFrom(bytes).weights);
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 0 && refused < rounds);
    }

private:
    static void addMutatedFixtures() {
        QTest::addColumn<std::string>("whole");
        // Without CRCs, an altered byte gets as far as the pickle reader.
        for (const char* name : {"weights.safetensors", "weights-no-crc.pt", "weights-pre-zip.pt",
                                 "training-protocol-5.pt", "script.pt"}) {
            QTest::newRow(name) << formatFixture(name);
        }
    }
};

OODSCOPE_TEST(ModelFileTest)

} // namespace oodscope::test

#include "model_file_test.moc"
