#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

// The readers of users' files, each with good inputs to start from. They need no libFuzzer, so an ordinary
// test replays them.
namespace oodscope::fuzz {

struct Target {
    std::string_view name;
    std::string_view seedFolder; ///< Under tests/fixtures.
    std::vector<std::string_view> seedExtensions;
    /// Throws InputError for what the reader refuses, and anything else for a result that breaks its promise.
    void (*read)(const std::filesystem::path& file);
};

std::span<const Target> targets();
std::vector<std::filesystem::path> seedsOf(const Target& target, const std::filesystem::path& fixtures);

/// Gives inputs to a target as files in a folder of its own.
class Runner {
public:
    Runner(const Target& target, const std::filesystem::path& fixtures, const std::filesystem::path& folder);

    /// False when the reader refuses it.
    bool accepts(std::string_view input) const;

private:
    const Target& target_;
    std::filesystem::path file_;
};

} // namespace oodscope::fuzz
