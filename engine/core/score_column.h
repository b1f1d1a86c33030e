#pragma once

#include <memory>
#include <vector>

namespace oodscope {

/// One score's value for each image of a set. Copies share the values until one of them is edited, so a
/// snapshot costs nothing for the scores that have not changed.
class ScoreColumn {
public:
    ScoreColumn() = default;
    ScoreColumn(std::vector<double> values)
        : values_(std::make_shared<std::vector<double>>(std::move(values))) {}

    const std::vector<double>& values() const {
        static const std::vector<double> none;
        return values_ ? *values_ : none;
    }
    operator const std::vector<double>&() const { return values(); }

    double operator[](std::size_t index) const { return (*values_)[index]; }
    std::size_t size() const { return values().size(); }
    bool empty() const { return values().empty(); }
    auto begin() const { return values().begin(); }
    auto end() const { return values().end(); }

    /// Valid until this is next copied.
    std::vector<double>& edit() {
        if (values_.use_count() != 1) {
            values_ = std::make_shared<std::vector<double>>(values());
        }
        return *values_;
    }

    bool operator==(const ScoreColumn& other) const { return values() == other.values(); }

private:
    std::shared_ptr<std::vector<double>> values_;
};

} // namespace oodscope
