#include "formats/sha256.h"

#include <openssl/evp.h>

#include <array>
#include <format>
#include <memory>
#include <stdexcept>

namespace oodscope {

namespace {

std::string hashOf(const EVP_MD* method, const std::function<void(const ByteSink&)>& produce) {
    const auto check = [](bool succeeded) {
        if (!succeeded) {
            throw std::runtime_error("OpenSSL could not work out a hash.");
        }
    };
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(), &EVP_MD_CTX_free);
    check(state && EVP_DigestInit_ex(state.get(), method, nullptr) == 1);
    produce([&](auto piece) { check(EVP_DigestUpdate(state.get(), piece.data(), piece.size()) == 1); });
    std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
    unsigned int length = 0;
    check(EVP_DigestFinal_ex(state.get(), hash.data(), &length) == 1);
    std::string text;
    for (const unsigned char byte : std::span(hash).first(length)) {
        text += std::format("{:02x}", byte);
    }
    return text;
}

} // namespace

std::string sha256Of(const std::function<void(const ByteSink&)>& produce) {
    return hashOf(EVP_sha256(), produce);
}

std::string sha1Of(const std::function<void(const ByteSink&)>& produce) {
    return hashOf(EVP_sha1(), produce);
}

} // namespace oodscope
