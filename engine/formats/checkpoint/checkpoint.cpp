// The layouts are those of _save and _legacy_save in torch/serialization.py.
#include "formats/checkpoint/checkpoint.h"

#include "formats/checkpoint/find_weights.h"
#include "formats/tensor_view.h"

#include <functional>

namespace oodscope {
namespace {

constexpr std::uint64_t longestPickle = std::uint64_t{64} << 20;

/// Tied weights and zero strides let tensors claim more than is stored, and whoever uses them copies it all.
constexpr std::int64_t largestRepetition = 32;
constexpr std::int64_t freeRepetitionBytes = std::int64_t{64} << 20;

FileFault pickleTooLong() {
    return beyondLimit("it holds more than " + std::to_string(longestPickle >> 20) +
                       " MiB of Python objects. Save the model's state_dict() on its own");
}

FileFault missingStorage() {
    return damaged("the data of a tensor is missing");
}

std::string_view textOf(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Reads only the storages that the weights use, each once.
TensorFile withStorages(const std::map<std::string, PickledTensor>& weights,
                        const std::function<Bytes(std::string_view key)>& readStorage) {
    TensorFile contents;
    std::map<std::string_view, std::shared_ptr<const Bytes>> storages;
    std::int64_t storedBytes = 0;
    std::int64_t claimedBytes = 0;
    for (const auto& [name, pickled] : weights) {
        auto& storage = storages[pickled.storageKey];
        if (!storage) {
            storage = std::make_shared<const Bytes>(readStorage(pickled.storageKey));
            storedBytes += std::ssize(*storage);
        }
        StoredTensor& tensor = contents.tensors[name] = pickled.layout;
        attachStorage(name, tensor, storage, pickled.offset);
        claimedBytes = checkedSum(claimedBytes, contiguousSize(tensor));
    }
    if (claimedBytes > storedBytes * largestRepetition + freeRepetitionBytes) {
        throw beyondLimit("its tensors claim more than " + std::to_string(largestRepetition) +
                          " times the data that it stores");
    }
    return contents;
}

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t count = 0;
};

/// From `offset` on, each storage is its element count and its elements, in the order of `keys`.
std::map<std::string_view, ByteRange> locateLegacyStorages(const InputFile& file, std::uint64_t offset,
                                                           const Pickle& saved, const Pickle& keys) {
    std::map<std::string_view, std::int64_t> elementSizes;
    for (const PickleValue& value : saved.values) {
        if (const auto storage = storageIn(saved, value)) {
            elementSizes.emplace(storage->key, storage->elementSize);
        }
    }
    std::map<std::string_view, ByteRange> ranges;
    for (const PickleId key : keys[keys.root].items) {
        const auto known = elementSizes.extract(keys[key].text);
        if (!known) {
            throw damaged("its list of storages does not match its tensors");
        }
        const std::uint64_t count = checkedProduct(file.readValue<std::int64_t>(offset), known.mapped());
        offset += sizeof(std::int64_t);
        file.requireRange(offset, count);
        ranges[known.key()] = {offset, count};
        offset += count;
    }
    return ranges;
}

/// `head` is the start of the file, and must hold all the pickles.
TensorFile readLegacyWithin(const InputFile& file, std::string_view head) {
    std::string_view rest = head;
    std::size_t steps = 0;
    // The magic number, the format's one version, and notes on the machine that change nothing in the layout.
    for (int skipped = 0; skipped < 3; ++skipped) {
        takePickle(rest, steps);
    }
    const Pickle saved = takePickle(rest, steps);
    const Pickle keys = takePickle(rest, steps);
    const auto weights = findWeights(saved);
    const auto ranges = locateLegacyStorages(file, head.size() - rest.size(), saved, keys);
    return withStorages(weights, [&](std::string_view key) {
        const auto found = ranges.find(key);
        if (found == ranges.end()) {
            throw missingStorage();
        }
        return file.read(found->second.offset, found->second.count);
    });
}

} // namespace

TensorFile readZipCheckpoint(const ZipReader& archive, const std::string& root) {
    constexpr std::string_view little = "little";
    if (const auto order = archive.find(root + "byteorder");
        order && (order->size != little.size() || textOf(archive.read(*order)) != little)) {
        throw FileFault("was saved on a big-endian computer. Load it in PyTorch here and save it again.");
    }
    const ZipReader::Entry entry = archive.find(root + "data.pkl").value();
    if (entry.size > longestPickle) {
        throw pickleTooLong();
    }
    const Bytes pickled = archive.read(entry);
    std::string_view rest = textOf(pickled);
    std::size_t steps = 0;
    return withStorages(findWeights(takePickle(rest, steps)), [&](std::string_view key) {
        const std::string name = root + "data/" + std::string(key);
        const auto storage = archive.find(name);
        // A key with a NUL in it would be a second name for one entry, and so a second copy in memory.
        if (!storage || storage->name != name) {
            throw missingStorage();
        }
        return archive.read(*storage);
    });
}

bool startsAsLegacyCheckpoint(std::string_view head) {
    // From protocol 4 on, a frame's header comes before the number.
    constexpr std::string_view pickledMagicNumber = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
    constexpr std::size_t latestStart = 11;
    return head.starts_with('\x80') && head.find(pickledMagicNumber) <= latestStart;
}

TensorFile readLegacyCheckpoint(const InputFile& file) {
    // Only parsing tells where the pickles end, and they are nearly always a tiny part of the file.
    for (const std::uint64_t headSize : {longestPickle >> 6, longestPickle}) {
        try {
            return readLegacyWithin(file, file.head(headSize));
        } catch (const PickleEndsEarly&) {
            if (headSize >= file.size()) {
                throw;
            }
        }
    }
    throw pickleTooLong();
}

} // namespace oodscope
