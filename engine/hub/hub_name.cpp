#include "hub/hub_name.h"

#include "core/error.h"
#include "formats/file_fault.h"

#include <algorithm>
#include <ranges>

namespace oodscope {
namespace {

bool hasOnly(std::string_view text, std::string_view marks) {
    return std::ranges::all_of(text, [&](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               marks.find(c) != std::string_view::npos;
    });
}

/// The Hub's own rule. Two dashes would let two names share a folder in the cache.
bool isNamePart(std::string_view part) {
    constexpr std::size_t longest = 96;
    return !part.empty() && part.size() <= longest && hasOnly(part, "_-.") &&
           hasOnly(part.substr(0, 1), "_") && hasOnly(part.substr(part.size() - 1), "_") &&
           part.find("--") == std::string_view::npos && part.find("..") == std::string_view::npos;
}

} // namespace

HubName HubName::parse(std::string_view text) {
    std::string_view rest = text.substr(text.starts_with("hf://") ? 5 : isHubName(text) ? 3 : 0);
    HubName name;
    if (const std::size_t at = rest.find('@'); at != std::string_view::npos) {
        name.revision = rest.substr(at + 1);
        rest = rest.substr(0, at);
    }
    if (const std::size_t slash = rest.find('/'); slash != std::string_view::npos) {
        name.owner = rest.substr(0, slash);
        name.model = rest.substr(slash + 1);
    }
    if (!isNamePart(name.owner) || !isNamePart(name.model) || !hasOnly(name.revision, "_-.+/") ||
        !staysInside(name.revision)) {
        throw InputError(inQuotes(text) +
                         " is not the name of a model on Hugging Face. Write hf:owner/name or "
                         "hf:owner/name@revision, such as hf:timm/resnet18.a1_in1k.");
    }
    return name;
}

bool isLowerHex(std::string_view text) {
    return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool isCommit(std::string_view text) {
    return text.size() == 40 && isLowerHex(text);
}

bool staysInside(std::string_view path) {
    constexpr std::size_t longest = 255;
    return !path.empty() && path.size() <= longest &&
           std::ranges::none_of(std::views::split(path, '/'), [](const auto& letters) {
               const std::string_view part(letters.begin(), letters.end());
               return part.empty() || part == "." || part == ".." ||
                      part.find('\0') != std::string_view::npos;
           });
}

} // namespace oodscope
