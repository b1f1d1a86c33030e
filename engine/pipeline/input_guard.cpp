#include "pipeline/input_guard.h"

#include "core/error.h"
#include "core/setup.h"
#include "formats/threshold_marker.h"

namespace oodscope {

void checkIsNoInput(const Snapshot& snapshot, const std::filesystem::path& file) {
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(file, absent);
    if (absent) {
        return;
    }
    const Setup& setup = *snapshot.setup;
    const RunSetup run = setup.run.value_or(RunSetup());
    std::vector inputs{setup.labelFile, setup.thresholdFile, setup.resultsFile, run.model, run.classesFile};
    for (const SetView& set : snapshot.sets) {
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (set.images->stamps[index].size == size) {
                inputs.push_back(set.images->root / set.images->paths[index]);
            }
        }
    }
    if (std::ranges::any_of(
            inputs, [&](const auto& input) { return std::filesystem::equivalent(input, file, absent); })) {
        throw InputError(file.string() + " is an input, and is not written over. Choose another name.");
    }
}

void checkThresholdTarget(const Snapshot& snapshot, const std::filesystem::path& file) {
    if (!isMarkedAsThreshold(file)) {
        checkIsNoInput(snapshot, file);
    }
}

} // namespace oodscope
