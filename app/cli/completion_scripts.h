#pragma once

#include <span>
#include <string>
#include <vector>

namespace oodscope {

/// What a shell may offer for a flag's value, or for the words that follow no flag.
struct Completions {
    std::vector<std::string> words;
    bool isList = false; ///< Several of the words, with commas between.
    bool takesPaths = false;
};

struct FlagUsage {
    std::string name; ///< With its dashes.
    std::string help;
    bool takesValue = false;
    Completions value;
};

/// A program, or one of its commands.
struct Usage {
    std::string program;
    std::string command;
    std::vector<FlagUsage> flags;
    Completions positional; ///< For a program with commands, their names.
};

std::string bashCompletion(std::span<const Usage> usages);
std::string zshCompletion(std::span<const Usage> usages);
std::string fishCompletion(std::span<const Usage> usages);

} // namespace oodscope
