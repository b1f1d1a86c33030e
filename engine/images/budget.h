#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace oodscope::images {

/// An amount that threads borrow from in turn. A request for more than there is waits until it can have all.
class Budget {
public:
    explicit Budget(std::uint64_t capacity) : capacity_(capacity), free_(capacity) {}

    class Loan {
    public:
        /// Waits its turn. A thread that asks for a second loan of one budget may wait for itself.
        Loan(Budget& budget, std::uint64_t amount);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

    private:
        Budget& budget_;
        std::uint64_t amount_;
    };

private:
    const std::uint64_t capacity_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t free_;
    // Served in order of arrival, or a stream of small requests would starve a large one.
    std::uint64_t nextTicket_ = 0;
    std::uint64_t nowServing_ = 0;
};

} // namespace oodscope::images
