#include "store/mapped_file.h"

#include "formats/input_file.h"

#include <atomic>
#include <cstdlib>

#include <fcntl.h>
#include <sys/mman.h>

namespace oodscope {
namespace {

/// Linux allows a process 65,530 mappings, and malloc needs its share of them.
constexpr int mostMappings = 30'000;
std::atomic<int> liveMappings = 0;

std::shared_ptr<const void> mappingOf(const Descriptor& file, std::size_t size) {
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
    checkSystemCall(address == MAP_FAILED ? -1 : 0);
    ++liveMappings;
    return {address, [size](void* mapped) {
                ::munmap(mapped, size);
                --liveMappings;
            }};
}

} // namespace

std::shared_ptr<const void> contentsOf(const InputFile& file) {
    if (liveMappings >= mostMappings) {
        const auto copy = std::make_shared<const Bytes>(file.read(0, file.size()));
        return {copy, copy->data()};
    }
    return mappingOf(file.descriptor(), file.size());
}

std::optional<OutputChunk> spillToDisk([[maybe_unused]] std::span<const float> rows) {
#ifdef O_TMPFILE
    if (liveMappings >= mostMappings) {
        return std::nullopt;
    }
    // /tmp often lies in memory.
    const char* chosen = std::getenv("TMPDIR");
    try {
        const Descriptor file(chosen != nullptr ? chosen : "/var/tmp", O_TMPFILE | O_RDWR, S_IRUSR | S_IWUSR);
        file.write(std::as_bytes(rows));
        const std::shared_ptr<const void> mapping = mappingOf(file, rows.size_bytes());
        return OutputChunk{mapping, {static_cast<const float*>(mapping.get()), rows.size()}};
    } catch (const std::system_error&) {
        return std::nullopt;
    }
#else
    return std::nullopt;
#endif
}

} // namespace oodscope
