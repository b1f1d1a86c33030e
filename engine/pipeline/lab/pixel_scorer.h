#pragma once

#include "core/snapshot.h"
#include "model/executor.h"

#include <stop_token>

namespace oodscope {

class FittedScore;

/// Gives pictures that are in no set what a snapshot's model and active score would give them there.
/// Make it on the thread that uses it.
class PixelScorer {
public:
    enum class Pace : std::uint8_t { OneAtATime, InBatches };

    /// All that the model leaves of a picture.
    struct Pass {
        ContentId content{};
        std::vector<float> row;
        std::vector<float> perturbedRow; ///< Only under a perturbing score.
    };

    PixelScorer(SnapshotPtr snapshot, Pace pace);
    ~PixelScorer();
    PixelScorer(const PixelScorer&) = delete;
    PixelScorer& operator=(const PixelScorer&) = delete;

    /// The pictures have the model's input size. Throws Cancelled, and InputError for outputs that are not
    /// finite.
    std::vector<Pass> run(std::span<const Picture> pictures, const std::stop_token& stop = {});
    /// The same for a detector, which takes one picture of any size.
    Pass detect(const Picture& picture, const std::stop_token& stop);
    /// Empty for a pooled score, which has no value outside its pool.
    std::vector<double> scoresOf(std::span<const Pass> passes) const;

private:
    std::unique_ptr<Lane> laneOf(Executor& executor) const;

    SnapshotPtr snapshot_;
    Pace pace_;
    std::unique_ptr<const FittedScore> fitted_;
    std::unique_ptr<Executor> perturber_;
    std::unique_ptr<Lane> lane_; ///< These two are opened when they are first needed.
    std::unique_ptr<Lane> perturbedLane_;
};

} // namespace oodscope
