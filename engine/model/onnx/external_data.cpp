#include "model/onnx/external_data.h"

#include "core/image_list.h"
#include "core/number_text.h"
#include "formats/file_fault.h"
#include "formats/hash.h"
#include "formats/input_file.h"
#include "formats/model_file.h"
#include "model/onnx/proto.h"

#include <map>
#include <set>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

struct Reference {
    onnx::TensorProto* tensor = nullptr;
    fs::path file;
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> length; ///< To the end of the file, unless it is given.
};

FileFault leavesFolder(const fs::path& file) {
    return FileFault("takes weights from " + inQuotes(file.string()) +
                     ", which is outside its folder, so it is not run. Put the data beside the model.");
}

std::uint64_t numberOf(const std::string& text) {
    const auto number = parsed<std::uint64_t>(text);
    if (!number) {
        throw damaged("a place in its external data is " + inQuotes(text));
    }
    return *number;
}

std::vector<Reference> referencesOf(onnx::GraphProto& graph) {
    std::vector<Reference> references;
    forEachTensor(graph, [&](onnx::TensorProto& tensor) {
        if (tensor.data_location() != onnx::TensorProto::EXTERNAL) {
            return;
        }
        Reference reference{.tensor = &tensor};
        for (const onnx::StringStringEntryProto& entry : tensor.external_data()) {
            if (entry.key() == "location") {
                reference.file = fs::path(entry.value()).lexically_normal();
            } else if (entry.key() == "offset") {
                reference.offset = numberOf(entry.value());
            } else if (entry.key() == "length") {
                reference.length = numberOf(entry.value());
            }
        }
        const fs::path& file = reference.file;
        if (file.empty() || file.is_absolute() || *file.begin() == ".." ||
            file.native().find('\0') != std::string::npos) {
            throw leavesFolder(file);
        }
        references.push_back(std::move(reference));
    });
    return references;
}

/// Where a link in the folder may lead: into it, or to the blobs of the Hugging Face cache that it is part
/// of.
std::vector<fs::path> homesOf(const fs::path& folder) {
    std::vector<fs::path> homes{folder};
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        const fs::path repository = above.parent_path();
        if (above.filename() == "snapshots" && repository.filename().native().starts_with("models--")) {
            homes.insert(homes.end(), {repository / "blobs", repository.parent_path() / "blobs"});
        }
    }
    return homes;
}

fs::path locate(const fs::path& file, const fs::path& model) {
    // A link to a model may be all that is in its own folder.
    for (const fs::path& folder :
         {fs::canonical(fs::absolute(model).parent_path()), fs::canonical(model).parent_path()}) {
        if (!fs::exists(folder / file)) {
            continue;
        }
        fs::path real = fs::canonical(folder / file);
        if (std::ranges::none_of(homesOf(folder),
                                 [&](const fs::path& home) { return liesInside(real, home); })) {
            throw leavesFolder(file);
        }
        return real;
    }
    throw FileFault("keeps its weights in " + inQuotes(file.string()) +
                    ", which is missing. Copy that file into the model's folder.");
}

template <typename Work>
auto blamingData(const fs::path& file, const Work& work) {
    try {
        return namingFile(file, work);
    } catch (const InputError& error) {
        throw FileFault(std::string("has weights in another file: ") + error.what());
    }
}

} // namespace

std::vector<fs::path> externalFilesOf(onnx::GraphProto& graph) {
    std::set<fs::path> files;
    for (const Reference& reference : referencesOf(graph)) {
        files.insert(reference.file);
    }
    return {files.begin(), files.end()};
}

std::vector<Digest> readExternalData(onnx::GraphProto& graph, const fs::path& model,
                                     const std::stop_token& stop) {
    std::map<fs::path, std::vector<Reference>> byFile;
    for (const Reference& reference : referencesOf(graph)) {
        byFile[reference.file].push_back(reference);
    }
    std::vector<Digest> digests;
    std::uint64_t total = 0;
    for (const auto& [file, references] : byFile) {
        const fs::path real = locate(file, model);
        blamingData(file, [&] {
            const InputFile data(real);
            const auto lengthOf = [&](const Reference& reference) {
                return reference.length.value_or(data.size() - std::min(reference.offset, data.size()));
            };
            for (const Reference& reference : references) {
                data.requireRange(reference.offset, lengthOf(reference));
                requireModelSize(total += lengthOf(reference));
            }
            for (const Reference& reference : references) {
                throwIfStopped(stop);
                onnx::TensorProto& tensor = *reference.tensor;
                tensor.set_raw_data(data.readText(reference.offset, lengthOf(reference)));
                tensor.clear_external_data();
                tensor.clear_data_location();
                digests.push_back(digestOf(std::as_bytes(std::span(tensor.raw_data()))));
            }
            requireUnchanged(data);
        });
    }
    return digests;
}

} // namespace oodscope
