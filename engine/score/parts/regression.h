#pragma once

#include "score/batch.h"
#include "score/parts/spectrum.h"
#include "score/pool.h"

namespace oodscope {

struct Line {
    at::Tensor slopes;
    at::Tensor intercept;
    std::string note; ///< Says so when the features had to be reduced.

    at::Tensor at(const at::Tensor& features) const { return features.mv(slopes).add(intercept); }
};

/// Least squares of a score on the features and a constant, gathered a batch at a time.
class Regression {
public:
    void add(const at::Tensor& features, const at::Tensor& scores);

    std::int64_t count() const { return count_; }
    at::Tensor meanFeature() const;
    /// Of the features' covariance.
    Spectrum principalAxes() const;
    /// With no more images than unknowns the line would pass through every one, so then it is fitted on a
    /// principal component for every four images.
    Line solve() const;

private:
    at::Tensor covariance() const;

    std::int64_t count_ = 0;
    at::Tensor shift_; ///< Near the mean, so that the sums keep their digits. The score is the last column.
    at::Tensor sum_;
    at::Tensor scatter_;
};

void forEachPoolBatch(const Pool& pool,
                      const std::function<void(const at::Tensor& features, const at::Tensor& base)>& use);
/// The line's value for each of the pool's images.
PoolScores predict(const Pool& pool, const Line& line);

} // namespace oodscope
