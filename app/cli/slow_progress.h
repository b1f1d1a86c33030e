#pragma once

#include <algorithm>
#include <chrono>
#include <iostream>

namespace oodscope {

/// Prints "Corrupted 120 of 500" on standard error: whole lines, ever further apart.
class SlowProgress {
public:
    explicit SlowProgress(const char* verb) : verb_(verb) {}

    void operator()(std::size_t done, std::size_t total) {
        using std::chrono::seconds;
        if (const auto now = Clock::now(); now - printed_ >= pause_ && done < total) {
            std::cerr << verb_ << ' ' << done << " of " << total << '\n';
            printed_ = now;
            pause_ = std::min(pause_ + seconds(1), seconds(30));
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    const char* verb_;
    Clock::time_point printed_ = Clock::now();
    std::chrono::seconds pause_{1};
};

} // namespace oodscope
