#include "tests/engine/formats/model_bytes.h"

#include <zip.h>

#include <array>

namespace oodscope::test {
namespace {

QByteArray contiguousCopy(const StoredTensor& tensor) {
    std::int64_t count = 1;
    for (const std::int64_t length : tensor.shape) {
        count *= length;
    }
    const std::string_view bytes(reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size());
    const std::size_t width = sizeOf(tensor.type);
    QByteArray copy;
    for (std::int64_t flat = 0; flat < count; ++flat) {
        std::int64_t element = 0;
        std::int64_t rest = flat;
        for (std::size_t axis = tensor.shape.size(); axis-- > 0; rest /= tensor.shape[axis]) {
            element += rest % tensor.shape[axis] * tensor.strides.at(axis);
        }
        for (std::size_t byte = 0; byte < width; ++byte) {
            copy += bytes.at(element * width + byte);
        }
    }
    return copy;
}

} // namespace

std::string formatFixture(const QString& name) {
    return readFile(fixture("formats") / name.toStdString());
}

ModelFile modelFrom(std::string_view contents) {
    static const ScratchFolder scratch;
    // A new file each time: ext4 flushes one that is truncated and written again, which is slow.
    std::filesystem::remove(scratch / "model.bin");
    writeFile(scratch / "model.bin", contents);
    return readModelFile(scratch / "model.bin");
}

QString refusalOf(std::string_view contents) {
    return messageOf([&] { modelFrom(contents); });
}

QString describe(const TensorFile& contents) {
    constexpr std::array typeNames{"float64", "float32", "float16", "bfloat16", "int64",
                                   "int32",   "int16",   "int8",    "uint8",    "bool"};
    QString text;
    for (const auto& [name, tensor] : contents.tensors) {
        QStringList shape;
        for (const std::int64_t length : tensor.shape) {
            shape << QString::number(length);
        }
        const QString line = QString::fromStdString(name) + " torch." +
                             typeNames.at(static_cast<std::size_t>(tensor.type)) + " [" + shape.join(", ") +
                             "] " + contiguousCopy(tensor).toHex();
        text += line.trimmed() + "\n";
    }
    return text;
}

std::string zipOf(const ZipEntries& entries) {
    const ScratchFolder scratch;
    zip_t* archive = zip_open((scratch / "new.zip").c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, contents] : entries) {
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, contents.data(), contents.size(), 0),
                     0);
    }
    zip_close(archive);
    return readFile(scratch / "new.zip");
}

std::string safetensorsOf(std::string_view header, std::size_t dataBytes) {
    const std::uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + std::string(header) +
           std::string(dataBytes, '\0');
}

} // namespace oodscope::test
