#pragma once

#include "core/snapshot.h"

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace oodscope {

struct TemperatureFit {
    Temperature temperature; ///< Fitted on all the images; for Session::chooseTemperature.
    std::size_t images = 0;
    std::string warning; ///< Sentences, when it stopped at a bound or rests on little. Otherwise empty.

    std::vector<ContentId> fittedOn; ///< Sorted.
    /// For each fold, the temperature fitted on the others. None where they hold no image.
    std::vector<std::optional<double>> withoutFold;

    bool wasFittedOn(ContentId content) const { return std::ranges::binary_search(fittedOn, content); }
    /// A temperature that neither this image nor a copy of it helped to fit.
    std::optional<double> heldOutFor(ContentId content) const;
};

/// A sentence that says which folder to add; empty when a temperature can be fitted. It reads no image.
std::string whyNoTemperatureFit(const Snapshot& snapshot);

/// Minimises NLL over the scored, labelled images of all id sets. Fit sets are training images, on which a
/// model is rightly surer than on new ones, so they take no part.
/// Throws InputError with whyNoTemperatureFit(), and Cancelled.
TemperatureFit fitTemperature(const Snapshot& snapshot, const std::stop_token& stop = {});

} // namespace oodscope
