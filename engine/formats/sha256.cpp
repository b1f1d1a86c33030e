#include "formats/sha256.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <format>
#include <memory>
#include <stdexcept>

namespace oodscope {

std::string sha256Of(const std::function<void(const ByteSink&)>& produce) {
    const auto check = [](bool succeeded) {
        if (!succeeded) {
            throw std::runtime_error("OpenSSL could not work out a SHA-256.");
        }
    };
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
    check(state && EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr) == 1);
    produce([&](auto piece) { check(EVP_DigestUpdate(state.get(), piece.data(), piece.size()) == 1); });
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    check(EVP_DigestFinal_ex(state.get(), hash.data(), nullptr) == 1);
    std::string text;
    for (const unsigned char byte : hash) {
        text += std::format("{:02x}", byte);
    }
    return text;
}

} // namespace oodscope
