#include "formats/hash.h"

#include "formats/input_file.h"

#include <xxhash.h>

#include <format>
#include <memory>

namespace oodscope {

Digest digestOf(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

Digest digestOfFile(const InputFile& file) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), &XXH3_freeState);
    if (!state) {
        throw std::bad_alloc();
    }
    XXH3_128bits_reset(state.get());
    file.stream([&](auto piece) { XXH3_128bits_update(state.get(), piece.data(), piece.size()); });
    const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
    return {hash.high64, hash.low64};
}

std::string hexOf(Digest digest) {
    return std::format("{:016x}{:016x}", digest.high, digest.low);
}

bool isHexOfDigest(std::string_view text) {
    return text.size() == 2 * sizeof(Digest) &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

} // namespace oodscope
