#pragma once

#include "core/error.h"

#include <cmath>
#include <functional>

namespace oodscope {

/// How a long job is stopped, and tells how far it is.
struct JobControl {
    std::stop_token stop;
    std::function<void(double)> onProgress = [](double) {};

    /// Throws Cancelled once it is stopped.
    void reach(std::size_t done, std::size_t all) const {
        throwIfStopped(stop);
        onProgress(static_cast<double>(done) / static_cast<double>(std::max<std::size_t>(all, 1)));
    }

    /// For a step that takes this stretch of the whole.
    JobControl part(double from, double to) const {
        return {stop, [=, report = onProgress](double share) { report(std::lerp(from, to, share)); }};
    }
};

} // namespace oodscope
