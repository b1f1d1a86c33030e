#include "formats/foreign_file.h"

#include "core/text.h"
#include <algorithm>
#include <array>

namespace oodscope {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view chooseModel =
    "Choose a safetensors file, a state dict written by torch.save, or a TorchScript or ONNX file.";
constexpr std::string_view exportFromPyTorch = "Export the model from PyTorch as ONNX (torch.onnx.export), "
                                               "TorchScript (torch.jit.trace) or a state dict (torch.save).";

struct Signature {
    std::size_t offset;
    std::string_view bytes;

    bool matches(std::string_view head) const {
        return head.size() >= offset && head.substr(offset).starts_with(bytes);
    }
};

bool matchesAny(std::string_view head, std::initializer_list<Signature> signatures) {
    return std::ranges::any_of(signatures,
                               [&](const Signature& signature) { return signature.matches(head); });
}

bool isImage(std::string_view head) {
    return matchesAny(head, {{0, "\xff\xd8\xff"},
                             {0, "\x89PNG"},
                             {0, "GIF8"},
                             {8, "WEBP"},
                             {0, "II*\0"sv},
                             {0, "MM\0*"sv},
                             {4, "ftypavif"},
                             {4, "ftypheic"}}) ||
           (head.starts_with("BM") && Signature{6, "\0\0\0\0"sv}.matches(head));
}

bool isCompressed(std::string_view head) {
    return matchesAny(head, {{0, "\x1f\x8b"},
                             {0, "BZh"},
                             {0, "\xfd\x37zXZ"},
                             {0, "\x28\xb5\x2f\xfd"},
                             {0, "7z\xbc\xaf"},
                             {0, "Rar!"}});
}

bool isWebPage(std::string_view head) {
    const std::string lower = asciiLower(std::string(head));
    return lower.find("<!doctype html") != std::string::npos || lower.find("<html") != std::string::npos;
}

bool isPickle(std::string_view head) {
    return head.size() > 1 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5;
}

FileFault fault(std::string_view whatItIs, std::string_view nextStep) {
    return FileFault(std::string(whatItIs) + " " + std::string(nextStep));
}

} // namespace

FileFault foreignFile(std::string_view head) {
    if (head.empty()) {
        return fault("is empty.", "Download or save it again.");
    }
    if (head.starts_with("version https://git-lfs.github.com/spec/")) {
        return fault(
            "is a Git LFS pointer, not the model itself.",
            "Run \"git lfs pull\" in its repository, or download the file from the repository's page.");
    }
    if (isImage(head)) {
        return fault("is an image, not a model.", "To score it, add the folder that holds it.");
    }
    if (isPickle(head)) {
        return fault(
            "is a Python pickle that torch.save did not write, so it holds no tensors that oodscope can "
            "read.",
            exportFromPyTorch);
    }
    if (head.starts_with("\x89HDF")) {
        return fault("is an HDF5 file, such as Keras writes, which oodscope does not read.",
                     "Convert it to ONNX, as tf2onnx does.");
    }
    if (Signature{257, "ustar"}.matches(head)) {
        return fault("is a tar archive.",
                     "Unpack it and choose the model inside. If it is a checkpoint of the "
                     "earliest PyTorch versions, load it in PyTorch and save it again.");
    }
    if (isCompressed(head)) {
        return fault("is a compressed archive.", "Unpack it and choose the model inside.");
    }
    if (isWebPage(head)) {
        return fault("is a web page (HTML), not a model.",
                     "Open the link in a browser and download the file itself from there.");
    }
    return fault("is not a model in a format that oodscope knows.", chooseModel);
}

FileFault foreignZip() {
    return fault("is a zip archive, but not one that torch.save or TorchScript wrote.",
                 "Unpack it and choose the model or the image folder inside.");
}

} // namespace oodscope
