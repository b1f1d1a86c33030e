#include "hub/hub_settings.h"

#include "core/text.h"

#include <cstdlib>
#include <fstream>
#include <regex>

#include <pwd.h>
#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// The first that is set and not empty.
std::string variable(std::initializer_list<const char*> names, const std::string& otherwise = "") {
    for (const char* name : names) {
        if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
            return value;
        }
    }
    return otherwise;
}

bool isOn(std::initializer_list<const char*> names) {
    const std::string value = asciiLower(variable(names));
    return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::string home() {
    const std::string stated = variable({"HOME"});
    const passwd* user = stated.empty() ? ::getpwuid(::getuid()) : nullptr;
    return user != nullptr ? user->pw_dir : stated;
}

/// With ~ and $NAME filled in, as Python's client does.
fs::path expanded(std::string path) {
    if (path == "~" || path.starts_with("~/")) {
        path.replace(0, 1, home());
    }
    static const std::regex reference(R"(\$(\w+)|\$\{(\w+)\})");
    std::string result;
    for (std::smatch found; std::regex_search(path, found, reference); path = found.suffix()) {
        result += found.prefix().str() + variable({(found.str(1) + found.str(2)).c_str()}, found.str());
    }
    return result + path;
}

std::string tokenIn(const fs::path& hubHome) {
    std::string token = variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
    if (token.empty()) {
        std::ifstream(expanded(variable({"HF_TOKEN_PATH"}, hubHome / "token"))) >> token;
    }
    // A line break would start another header.
    std::erase_if(token, [](char c) { return c <= ' '; });
    return token;
}

std::chrono::seconds timeout(const char* name) {
    const long stated = std::strtol(variable({name}).c_str(), nullptr, 10);
    return std::chrono::seconds(stated > 0 ? std::min(stated, 3600L) : 10);
}

} // namespace

HubSettings HubSettings::fromEnvironment() {
    const fs::path hubHome =
        expanded(variable({"HF_HOME"}, variable({"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface"));
    const std::string endpoint = variable({"HF_ENDPOINT"}, "https://huggingface.co");
    return {.endpoint = endpoint.substr(0, endpoint.find_last_not_of('/') + 1),
            .cache =
                fs::absolute(expanded(variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hubHome / "hub"))),
            .token = isOn({"HF_HUB_DISABLE_IMPLICIT_TOKEN"}) ? "" : tokenIn(hubHome),
            .offline = isOn({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}),
            .caFile = variable({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}),
            .caFolder = variable({"SSL_CERT_DIR"}),
            .answerTimeout = timeout("HF_HUB_ETAG_TIMEOUT"),
            .stallTimeout = timeout("HF_HUB_DOWNLOAD_TIMEOUT")};
}

} // namespace oodscope
