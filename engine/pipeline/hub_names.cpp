#include "pipeline/hub_names.h"

#include "core/error.h"
#include "hub/hub_name.h"

#include <regex>

namespace oodscope {

bool isHubModel(const std::filesystem::path& path) {
    return isHubName(path.native());
}

std::optional<std::filesystem::path> hubModelFrom(std::string text) {
    constexpr std::size_t longest = 1000;
    static const std::regex page(
        R"((?:https?://)?(?:huggingface|hf)\.co/([^/]+/[^/?#]+)(?:/tree/([^/?#]+))?/?(?:[?#].*)?)");
    if (std::smatch parts; text.size() <= longest && std::regex_match(text, parts, page)) {
        text = parts.str(1) + (parts[2].matched ? "@" + parts.str(2) : "");
    }
    try {
        HubName::parse(text);
        return std::filesystem::path(isHubName(text) ? text : "hf:" + text);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace oodscope
