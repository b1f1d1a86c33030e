#pragma once

#include "app/cli/commands.h"

#include <CLI/CLI.hpp>

// Flags that several commands share. What they fill must outlive the parsing.
namespace oodscope {

template <typename Enum, std::size_t Count>
std::map<std::string, Enum> byName(const std::array<std::string_view, Count>& names) {
    std::map<std::string, Enum> values;
    for (std::size_t index = 0; index < Count; ++index) {
        values.emplace(names[index], static_cast<Enum>(index));
    }
    return values;
}

template <typename Target, typename Enum>
CLI::Option* addChoice(CLI::App& app, const std::string& flag, Target& target,
                       std::map<std::string, Enum> values, const std::string& help) {
    const auto isName = CLI::IsMember(values);
    return app
        .add_option_function<std::string>(
            flag,
            [&target, values = std::move(values)](const std::string& name) { target = values.at(name); },
            help)
        ->check(isName);
}

void addSize(CLI::App& app, const std::string& flag, std::optional<PixelSize>& size);
void addDevice(CLI::App& app, DeviceChoice& device);
void addPrecision(CLI::App& app, const std::string& flag, Precision& precision);
CLI::Option* addOutput(CLI::App& app, const std::string& flag, std::filesystem::path& file,
                       const std::string& help);
/// Class names and preprocessing, under flags that start with `prefix`.
void addInputFlags(CLI::App& app, const std::string& prefix, ModelRequest& model);

void addIssueFlags(CLI::App& app, ResultOptions& results);
void addScoreAndGoalFlags(CLI::App& app, ResultOptions& results);
void addBoxFlags(CLI::App& app, BoxSettings& boxes);
void addBoxesOutput(CLI::App& app, OutputFiles& files);
/// All of those five, and the rest of what says how results are judged and where they go.
void addResultFlags(CLI::App& app, ResultOptions& results);

void addShardFlag(CLI::App& app, ScoreCommand& score);
/// Refuses, for a shard, the flags that belong to merge.
void checkShardFlags(const ScoreCommand& score);

/// With those of its groups and commands.
void collectGivenFlags(const CLI::App& app, std::set<std::string>& flags);

/// Each sets `chosen` when it is the one that is called.
void addMergeCommand(CLI::App& app, Command& chosen);
void addTrainCommand(CLI::App& app, Command& chosen);
void addCorruptionCommands(CLI::App& app, Command& chosen);

} // namespace oodscope
