// The format: https://github.com/huggingface/safetensors#format
#include "formats/safetensors.h"

#include "formats/atomic_file.h"
#include "formats/bounded_json.h"
#include "formats/safetensors_reader.h"
#include "formats/tensor_view.h"

#include <algorithm>
#include <array>

namespace oodscope {
namespace {

using HeaderLength = std::uint64_t;
constexpr const char* metadataKey = "__metadata__";

/// Indexed by ElementType.
constexpr std::array<std::string_view, 10> typeNames{"F64", "F32", "F16", "BF16", "I64",
                                                     "I32", "I16", "I8",  "U8",   "BOOL"};

/// Where a tensor lies, in bytes after the header.
struct Placement {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::string name;

    auto operator<=>(const Placement&) const = default;
};

std::vector<std::int64_t> sizesIn(const Json& list) {
    if (!std::ranges::all_of(list, &Json::is_number_unsigned)) {
        throw damaged("its header has a size that is not a whole number");
    }
    return list.get<std::vector<std::int64_t>>();
}

StoredTensor describedTensor(const std::string& name, const Json& entry) {
    const auto typeName = entry.at("dtype").get<std::string>();
    const auto type = std::ranges::find(typeNames, typeName);
    if (type == typeNames.end()) {
        throw unsupportedTensor(name, typeName);
    }
    StoredTensor tensor{.type = static_cast<ElementType>(type - typeNames.begin()),
                        .shape = sizesIn(entry.at("shape"))};
    tensor.strides = contiguousStrides(tensor.shape);
    return tensor;
}

/// Fills all of `contents` but the tensors' bytes.
std::vector<Placement> readHeader(const std::string& text, TensorFile& contents) {
    std::vector<Placement> placements;
    try {
        const Json header = parseBounded(text);
        for (const auto& [name, entry] : header.get_ref<const Json::object_t&>()) {
            if (name == metadataKey) {
                if (!entry.is_null()) {
                    entry.get_to(contents.metadata);
                }
                continue;
            }
            checkTensorLimits(name, entry.at("shape").size(), placements.size());
            const StoredTensor& tensor = contents.tensors[name] = describedTensor(name, entry);
            const auto offsets = sizesIn(entry.at("data_offsets"));
            if (offsets.size() != 2 || checkedSum(offsets[0], contiguousSize(tensor)) != offsets[1]) {
                throw damaged("the size of " + inQuotes(name) + " does not match its shape");
            }
            placements.push_back({offsets[0], offsets[1], name});
        }
    } catch (const Json::exception&) {
        throw damaged("its safetensors header cannot be read");
    }
    return placements;
}

/// The format forbids gaps and overlaps, so the tensors never take more memory than the file's size.
void requireExactCover(std::span<const Placement> sorted, const InputFile& file, std::uint64_t dataStart) {
    std::int64_t covered = 0;
    for (const Placement& placement : sorted) {
        if (placement.begin != covered) {
            throw damaged("the data of " + inQuotes(placement.name) +
                          " overlaps other data or follows a gap");
        }
        covered = placement.end;
    }
    file.requireRange(dataStart, covered);
    if (dataStart + covered != file.size()) {
        throw damaged("there are stray bytes after its last tensor");
    }
}

bool isContiguous(const StoredTensor& tensor) {
    const auto expected = contiguousStrides(tensor.shape);
    if (tensor.strides.size() != expected.size() || std::ssize(tensor.bytes) < contiguousSize(tensor)) {
        return false;
    }
    for (std::size_t axis = 0; axis < expected.size(); ++axis) {
        if (tensor.shape[axis] > 1 && tensor.strides[axis] != expected[axis]) {
            return contiguousSize(tensor) == 0;
        }
    }
    return true;
}

} // namespace

bool startsAsSafetensors(std::string_view head) {
    // No header is 4 GiB long, so the upper half of its length is zero.
    using namespace std::string_view_literals;
    return head.size() > sizeof(HeaderLength) && head.substr(4).starts_with("\0\0\0\0{"sv);
}

TensorFile readSafetensors(const InputFile& file) {
    const auto headerLength = file.readValue<HeaderLength>(0);
    TensorFile contents;
    if (headerLength > longestJson) {
        throw beyondLimit("its header is longer than " + std::to_string(longestJson >> 20) + " MiB");
    }
    auto placements = readHeader(file.readText(sizeof(HeaderLength), headerLength), contents);
    std::ranges::sort(placements);
    const std::uint64_t dataStart = sizeof(HeaderLength) + headerLength;
    requireExactCover(placements, file, dataStart);
    for (const auto& [begin, end, name] : placements) {
        attachStorage(name, contents.tensors.at(name),
                      std::make_shared<const Bytes>(file.read(dataStart + begin, end - begin)), 0);
    }
    return contents;
}

void serialiseSafetensors(const TensorFile& contents, const ByteSink& sink) {
    // Wider types go first, so that every tensor is aligned for readers that map the file.
    std::multimap<std::size_t, const std::pair<const std::string, StoredTensor>*, std::greater<>> widestFirst;
    for (const auto& named : contents.tensors) {
        if (!isContiguous(named.second)) {
            throw std::invalid_argument("the tensor " + named.first + " is not contiguous");
        }
        widestFirst.emplace(sizeOf(named.second.type), &named);
    }

    Json header = Json::object();
    if (!contents.metadata.empty()) {
        header[metadataKey] = contents.metadata;
    }
    std::vector<std::span<const std::byte>> data;
    std::uint64_t offset = 0;
    for (const auto& [width, named] : widestFirst) {
        const auto& [name, tensor] = *named;
        const std::size_t size = data.emplace_back(tensor.bytes.first(contiguousSize(tensor))).size();
        header[name] = {{"dtype", typeNames.at(static_cast<std::size_t>(tensor.type))},
                        {"shape", tensor.shape},
                        {"data_offsets", {offset, offset + size}}};
        offset += size;
    }
    std::string text = compactText(header);
    constexpr std::size_t alignment = 8;
    text.resize((text.size() + alignment - 1) / alignment * alignment, ' ');

    const HeaderLength length = text.size();
    sink(std::as_bytes(std::span(&length, 1)));
    sink(std::as_bytes(std::span(text)));
    std::ranges::for_each(data, sink);
}

void writeSafetensors(const std::filesystem::path& file, const TensorFile& contents) {
    replaceFile(file, [&](std::ostream& out) {
        serialiseSafetensors(contents, [&](std::span<const std::byte> bytes) {
            out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        });
    });
}

} // namespace oodscope
