#pragma once

#include "core/marks.h"
#include "core/setup.h"

// Finding what a workspace names, after it has moved.
namespace oodscope {

struct Move {
    std::filesystem::path from;
    std::filesystem::path to;
};

/// Whether most of a sample of the set's files lie in the folder, under their names and at their sizes. Files
/// of one size must also have kept their times, or their folder its name.
bool isFolderOf(const std::filesystem::path& folder, const SetSetup& set);

/// The edits that take marks from sets to the same folders under other homes.
MarkEdits movingMarks(const Marks& marks, std::span<const SetSetup> from, std::span<const SetSetup> to);

/// Points the setup's paths at where they are now. What is not found keeps its path.
void relocate(Setup& setup, const Move& ofWorkspace, std::span<const std::filesystem::path> hints);

} // namespace oodscope
