#pragma once

#include "ui/state/shared_state.h"

#include <QString>

#include <filesystem>
#include <functional>
#include <vector>

// Look-ups in a snapshot that several views need.
namespace oodscope {

/// Whether the two give the same outputs for an image.
bool sameModel(const Snapshot& one, const Snapshot& other);
/// Whether a value of the active score means the same in both.
bool sameScale(const Snapshot& one, const Snapshot& other);

bool isEmpty(const Snapshot& snapshot);
/// A threshold file is in force, but another score still stands in for its own, so its cut does not apply.
bool awaitsRulesScore(const Snapshot& snapshot);
bool hasDecomposition(const Snapshot& snapshot);
/// None unless the image is there and scored.
std::optional<double> activeScoreOf(const Snapshot& snapshot, ImageRef image);
std::filesystem::path fileOf(const SetView& set, std::size_t index);

std::vector<const SetView*> setsWhere(const Snapshot& snapshot,
                                      const std::function<bool(const SetView&)>& wanted);
/// The sets that plots draw. As in the grid, fit is left out unless it is asked for or alone.
std::vector<const SetView*> plottedSets(const Snapshot& snapshot, const ImageFilter& filter);
SetCounts totalCounts(const Snapshot& snapshot);
double flaggedShare(const SetVerdicts& verdicts);

/// A sign and a word, so that it never rests on colour.
QString verdictText(Verdict verdict);

} // namespace oodscope
