#pragma once

#include <exception>
#include <stdexcept>
#include <stop_token>

namespace oodscope {

/// Something that the user gave us cannot be used. The message says what it is and what to do about it.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Unwinds a job that was asked to stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

} // namespace oodscope
