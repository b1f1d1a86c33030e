#include "formats/model_file.h"

#include "formats/checkpoint/checkpoint.h"
#include "formats/foreign_file.h"
#include "formats/hash.h"
#include "formats/safetensors_reader.h"

namespace oodscope {
namespace {

constexpr std::uint64_t bytesThatIdentify = 1024;

/// ONNX has no magic number. Its ModelProto starts with field 1, a small version, and then a later field.
bool startsAsOnnx(std::string_view head) {
    constexpr std::string_view laterFieldTags = "\x12\x1a\x22\x28\x32\x3a\x42";
    return head.size() > 2 && head[0] == '\x08' && head[1] > 0 && head[1] < ' ' &&
           laterFieldTags.find(head[2]) != std::string_view::npos;
}

ModelFile readZipModel(const InputFile& file) {
    const ZipReader archive(file);
    // PyTorch puts everything in one folder, and takes its name from the first entry.
    const std::string_view first = archive.entryCount() == 0 ? "" : archive.entry(0).name;
    const std::string root(first.substr(0, first.find('/') + 1));
    if (archive.find(root + "archive_format") || archive.find(root + "serialized_exported_program.json")) {
        throw FileFault(
            "is a torch.export program (.pt2), which only Python can load. Export the model as "
            "ONNX (torch.onnx.export), TorchScript (torch.jit.trace) or a state dict (torch.save).");
    }
    if (!archive.find(root + "data.pkl")) {
        throw foreignZip();
    }
    requireModelSize(file.size());
    archive.requireModestExpansion();
    if (archive.find(root + "constants.pkl")) {
        return {.format = ModelFormat::TorchScript,
                .graph = std::make_shared<const Bytes>(file.read(0, file.size()))};
    }
    return {.format = ModelFormat::TorchZip, .weights = readZipCheckpoint(archive, root)};
}

ModelFile readByContent(const InputFile& file) {
    const std::string head = file.head(bytesThatIdentify);
    // This comes first because a header's length may spell another format's signature.
    if (startsAsSafetensors(head)) {
        requireModelSize(file.size());
        return {.format = ModelFormat::Safetensors, .weights = readSafetensors(file)};
    }
    if (startsAsLegacyCheckpoint(head)) {
        requireModelSize(file.size());
        return {.format = ModelFormat::TorchLegacy, .weights = readLegacyCheckpoint(file)};
    }
    if (head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06")) {
        return readZipModel(file);
    }
    if (startsAsOnnx(head)) {
        if (file.size() >= std::uint64_t{2} << 30) {
            throw beyondLimit("an ONNX file must be under 2 GiB, with the rest as external data");
        }
        return {.format = ModelFormat::Onnx,
                .graph = std::make_shared<const Bytes>(file.read(0, file.size()))};
    }
    throw foreignFile(head);
}

} // namespace

void requireModelSize(std::uint64_t bytes) {
    if (bytes > largestModel) {
        throw beyondLimit("it is larger than " + std::to_string(largestModel >> 30) + " GiB");
    }
}

void requireUnchanged(const InputFile& file) {
    if (file.changedSinceOpened()) {
        throw FileFault("changed while it was being read. Open it again once it has been written.");
    }
}

ModelFile readModelFile(const std::filesystem::path& file) {
    return namingFile(file, [&] {
        const InputFile input(file);
        ModelFile model = readByContent(input);
        model.digest = digestOfFile(input);
        requireUnchanged(input);
        return model;
    });
}

} // namespace oodscope
