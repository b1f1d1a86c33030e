#pragma once

namespace oodscope {

/// The loss and accuracy are over the epoch's own augmented batches, not over held-out images.
struct EpochReport {
    int epoch = 0; ///< From 1.
    int epochs = 0;
    double loss = 0;
    double accuracy = 0;
    double seconds = 0;
};

} // namespace oodscope
