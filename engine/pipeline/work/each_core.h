#pragma once

#include "model/threads.h"

#include <functional>
#include <future>
#include <vector>

namespace oodscope {

/// Runs `work` on a thread for each core. Once all have ended, it throws what any of them threw.
inline void onEachCore(const std::function<void()>& work) {
    std::vector<std::future<void>> threads(static_cast<std::size_t>(coreBudget()));
    for (std::future<void>& thread : threads) {
        thread = std::async(std::launch::async, [&work] {
            const ThreadLimit oneThread(1);
            work();
        });
    }
    for (std::future<void>& thread : threads) {
        thread.get();
    }
}

} // namespace oodscope
