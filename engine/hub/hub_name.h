#pragma once

#include <string>
#include <string_view>

namespace oodscope {

/// A model on Hugging Face. Each part is safe as a file's name, and in an address.
struct HubName {
    std::string owner;
    std::string model;
    std::string revision = "main"; ///< A branch, tag or commit. It may have slashes, as refs/pr/1 does.

    /// From hf:owner/name or hf:owner/name@revision. Throws InputError.
    static HubName parse(std::string_view text);

    std::string repository() const { return owner + "/" + model; }
};

/// Whether the text is meant as one, rather than as a path.
inline bool isHubName(std::string_view text) {
    return text.starts_with("hf:");
}

bool isCommit(std::string_view text);
bool isLowerHex(std::string_view text);

/// Whether it is relative, and has only plain names between its slashes.
bool staysInside(std::string_view path);

} // namespace oodscope
