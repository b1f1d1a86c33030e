#include "images/budget.h"

#include <algorithm>

namespace oodscope::images {

Budget::Loan::Loan(Budget& budget, std::uint64_t amount)
    : budget_(budget), amount_(std::min(amount, budget.capacity_)) {
    std::unique_lock lock(budget.mutex_);
    const std::uint64_t ticket = budget.nextTicket_++;
    budget.changed_.wait(lock, [&] { return budget.nowServing_ == ticket && budget.free_ >= amount_; });
    budget.free_ -= amount_;
    ++budget.nowServing_;
    budget.changed_.notify_all();
}

Budget::Loan::~Loan() {
    const std::scoped_lock lock(budget_.mutex_);
    budget_.free_ += amount_;
    budget_.changed_.notify_all();
}

} // namespace oodscope::images
