#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace oodscope {

/// What the variables of Hugging Face's own client say. libcurl reads those for proxies itself.
struct HubSettings {
    std::string endpoint; ///< With no slash at its end.
    std::filesystem::path cache;
    std::string token;
    bool offline = false;
    std::string caFile; ///< Empty for libcurl's own.
    std::string caFolder;
    std::chrono::seconds answerTimeout{};
    std::chrono::seconds stallTimeout{};

    static HubSettings fromEnvironment();
};

} // namespace oodscope
