#include "formats/threshold/reader.h"
#include "formats/threshold/writer.h"
#include "formats/threshold_marker.h"
#include "tests/engine/formats/file_size_limit.h"
#include "tests/support/test_support.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <bit>
#include <random>

using namespace oodscope;
using namespace oodscope::test;
namespace fs = std::filesystem;

namespace {

template <typename Number>
FittedArray arrayOf(std::vector<Number> numbers, std::vector<std::int64_t> shape) {
    const auto owner = std::make_shared<const std::vector<Number>>(std::move(numbers));
    return {sizeof(Number) == 4 ? FittedArray::Type::Float32 : FittedArray::Type::Float64, std::move(shape),
            std::as_bytes(std::span(*owner)), owner};
}

Snapshot fittedWith(double scalar, std::size_t bankSize = 6) {
    Snapshot snapshot;
    snapshot.model =
        ModelInfo{.name = "net.pt", .path = "/home/someone/net.pt", .hash = "ab", .layout = {2, 1}};
    snapshot.model->checkRows = {0.1F, -2, 3e-30F, 4, 5, 6};
    snapshot.model->preprocessing = {{30, 20}, Resize::Pad, 224.0 / 232, Interpolation::Bicubic};
    snapshot.model->preprocessing.bgr = true;
    snapshot.classNames = std::make_shared<const std::vector<std::string>>(
        std::vector<std::string>{"고양이 \"[<b>\\", std::string(40, '{')});
    snapshot.scoreSettings.genGamma = 1.0 / 3;
    snapshot.scoreSettings.neighbour = 7;
    snapshot.temperature.value = 0.1 + 0.2;
    const FittedState state{
        {"alpha", arrayOf<double>({scalar}, {})},
        {"bank", arrayOf(std::vector(bankSize, 0.3F), {static_cast<std::int64_t>(bankSize / 2), 2})},
        {"none", arrayOf<double>({}, {4, 0})}};
    snapshot.scores = {{.id = "knn",
                        .parameters = {"gen_gamma", "knn_k"},
                        .fitted = std::make_shared<const FittedState>(state)}};
    return snapshot;
}

void write(const fs::path& file, const Snapshot& snapshot, double cut = -1.5) {
    writeThresholdFile(file, snapshot, {.cut = cut, .idKept = 18.0 / 19, .idImages = 19});
}

double alphaIn(const fs::path& file) {
    return *reinterpret_cast<const double*>(readThresholdFile(file).fitted->at("alpha").bytes.data());
}

fs::path arraysOf(const fs::path& file) {
    return file.parent_path() / arraysNamedBy(file).value().name;
}

QString faultIn(const fs::path& file) {
    return messageOf([&] { readThresholdFile(file); });
}

std::ptrdiff_t filesIn(const ScratchFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

} // namespace

class ThresholdFormatTest : public QObject {
    Q_OBJECT

private slots:
    void everythingComesBackExactly() {
        const ScratchFolder folder;
        const Snapshot snapshot = fittedWith(0.7);
        write(folder / "t.json", snapshot);
        const DecisionRule rule = readThresholdFile(folder / "t.json");
        QVERIFY(rule.name == "t.json" && rule.score == "knn" && rule.modelHash == "ab");
        QVERIFY(rule.settings == snapshot.scoreSettings && rule.temperature == 0.1 + 0.2);
        QVERIFY(rule.idKept == 18.0 / 19 && rule.idImages == 19);
        QVERIFY(rule.preprocessing == snapshot.model->preprocessing && rule.classes == *snapshot.classNames);
        QVERIFY(rule.layout == snapshot.model->layout && rule.checkRows == snapshot.model->checkRows);
        QCOMPARE(rule.fitted->size(), 3U);
        for (const auto& [name, array] : *snapshot.scores[0].fitted) {
            const FittedArray& read = rule.fitted->at(name);
            QVERIFY(read.type == array.type && read.shape == array.shape);
            QVERIFY(std::ranges::equal(read.bytes, array.bytes));
        }
        const QByteArray sha256 = QCryptographicHash::hash(
            QByteArray::fromStdString(readFile(arraysOf(folder / "t.json"))), QCryptographicHash::Sha256);
        QCOMPARE(arraysNamedBy(folder / "t.json")->sha256, sha256.toHex().toStdString());

        std::mt19937_64 random(3);
        for (int trial = 0; trial < 40; ++trial) {
            const auto cut = std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52));
            write(folder / "t.json", snapshot, cut);
            QVERIFY(readThresholdFile(folder / "t.json").cut == cut);
        }
    }

    void oddNamesLinksAndWindowsTextAllOpen() {
        const ScratchFolder folder;
        for (const std::string& name : {std::string("한 é.json"), std::string("\xff.json"),
                                        std::string("a\\b.json"), std::string(250, 'n') + ".json"}) {
            write(folder / name, fittedWith(2));
            QCOMPARE(alphaIn(folder / name), 2.0);
        }
        fs::create_directory(folder / "v1");
        write(folder / "v1/t.json", fittedWith(3));
        fs::create_symlink("v1/t.json", folder / "current.json");
        write(folder / "current.json", fittedWith(4));
        QCOMPARE(alphaIn(folder / "current.json"), 4.0);
        QCOMPARE(alphaIn(folder / "v1/t.json"), 4.0);

        const QString text = QString::fromStdString(readFile(folder / "v1/t.json")).replace("\n", "\r\n");
        writeFile(folder / "v1/t.json", "\xef\xbb\xbf" + text.toStdString());
        QVERIFY(isMarkedAsThreshold(folder / "v1/t.json"));
        QCOMPARE(alphaIn(folder / "v1/t.json"), 4.0);
        writeFile(folder / "classes.json", "[\"format\", \"oodscope-threshold\"]");
        QVERIFY(!isMarkedAsThreshold(folder / "classes.json") &&
                !isMarkedAsThreshold(folder / "absent.json"));
    }

    void anExportHarmsNoOtherFile() {
        const ScratchFolder folder;
        writeFile(folder / "model.safetensors", "weights");
        write(folder / "model.json", fittedWith(1));
        write(folder / "model.json", fittedWith(2));
        QCOMPARE(filesIn(folder), 3);
        fs::copy(folder / "model.json", folder / "model.old");
        write(folder / "model.json", fittedWith(3));
        QCOMPARE(alphaIn(folder / "model.json"), 3.0);
        QCOMPARE(alphaIn(folder / "model.old"), 2.0);

        QString text = QString::fromStdString(readFile(folder / "model.json"));
        text.replace(QRegularExpression("model\\.\\w+\\.safetensors"), "model.safetensors");
        writeFile(folder / "model.json", text.toStdString());
        write(folder / "model.json", fittedWith(4));
        QCOMPARE(readFile(folder / "model.safetensors"), "weights");
        VERIFY_CONTAINS(messageOf([&] { write(folder.path(), fittedWith(5)); }), "is not a file");
    }

    void aFullDiskLeavesThePreviousPair() {
        const ScratchFolder folder;
        write(folder / "t.json", fittedWith(1));
        // The first fails in the arrays. The second's fit, and it fails in the JSON.
        for (const std::size_t bankSize : {1000U, 6U}) {
            QString message;
            {
                const FileSizeLimit limit(600);
                message = messageOf([&] { write(folder / "t.json", fittedWith(2, bankSize)); });
            }
            VERIFY_CONTAINS(message,
                            bankSize == 6 ? "t.json cannot be written" : "safetensors cannot be written");
            QCOMPARE(alphaIn(folder / "t.json"), 1.0);
            QCOMPARE(filesIn(folder), 2);
        }
    }

    void arraysThatAreNotItsOwnAreRefused() {
        const ScratchFolder folder;
        write(folder / "t.json", fittedWith(1));
        const fs::path arrays = arraysOf(folder / "t.json");
        const std::string bytes = readFile(arrays);
        const std::string shorter = bytes.substr(0, bytes.size() - 1);
        for (const std::string& other : {shorter, shorter + 'x', std::string()}) {
            writeFile(arrays, other);
            VERIFY_CONTAINS(faultIn(folder / "t.json"), "altered or cut off");
        }
        write(folder / "t.json", fittedWith(1));
        QCOMPARE(faultIn(folder / "t.json"), "");
        fs::remove(arrays);
        VERIFY_CONTAINS(faultIn(folder / "t.json"), "needs the file t.");
    }

    void anEditedFileSaysWhatIsWrong() {
        const ScratchFolder folder;
        write(folder / "t.json", fittedWith(1));
        const QString text = QString::fromStdString(readFile(folder / "t.json"));
        const std::vector<std::array<const char*, 3>> edits{
            {"\"version\": 1", "\"version\": 2", "from a later oodscope"},
            {"\"version\": 1", "\"version\": \"1\"", "\"version\" is not a whole number"},
            {"oodscope-threshold", "other", "is not a threshold file"},
            {"\"cut\": -1.5", "\"cut\": \"-1.5\"", "\"cut\" is not a number"},
            {"\"cut\": -1.5", "\"cut\": 1e999", "too large"},
            {"\"cut\": -1.5", "\"cut\": NaN", "is not JSON"},
            {"\"cut\"", "\"cutt\"", "it has no \"cut\""},
            {"\"knn_k\": 7", "\"knn_k\": 7.5", "whole number"},
            {"knn_k", "knn_q", "the parameter \"knn_q\""},
            {"\"temperature\": ", "\"temperature\": -", "\"temperature\" is not from"},
            {"\"images\": 19", "\"images\": -19", "\"id.images\" is not"},
            {"fp32", "int4", "the precision \"int4\""},
            {"fp32", "int8", "\"model.precision_check\" is not"},
            {"over_white", "over_black", "a way of decoding"},
            {"\"bgr\": true", "\"bgr\": 1", "\"preprocessing\" is not"},
            {"\"bgr\": true", "\"bgr\": true, \"blur\": 2", "step \"blur\""},
            {"\"crop\"", "\"crops\"", "no \"preprocessing.crop\""},
            {"\"mean\": [", "\"mean\": [0.5,", "three numbers"},
            {"0.485", "124", "t.json has a value out of range"},
            {"\"classes\": [", "\"classes\": [3,", "list of texts"},
            {"\"features\": 1", "\"features\": 4000000000", "no check rows"},
            {"\"file\": \"", "\"file\": \"../", "in its own folder"},
            {"\"file\": \"", "\"file\": \"/", "in its own folder"}};
        for (const auto& [from, to, fault] : edits) {
            writeFile(folder / "t.json", QString(text).replace(from, to).toStdString());
            VERIFY_CONTAINS(faultIn(folder / "t.json"), fault);
        }
        const std::vector<std::pair<std::string, const char*>> others{
            {"", "is empty"},
            {text.toStdString().substr(0, 300), "ends early"},
            {"[1, 2]", "is not a threshold file"},
            {std::string(1 << 20, '['), "nested"},
            {std::string(17 << 20, ' '), "16 MiB"}};
        for (const auto& [contents, fault] : others) {
            writeFile(folder / "t.json", contents);
            VERIFY_CONTAINS(faultIn(folder / "t.json"), fault);
        }
    }
};
OODSCOPE_TEST(ThresholdFormatTest)

#include "threshold_format_test.moc"
