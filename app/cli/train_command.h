#pragma once

#include "pipeline/training.h"

namespace oodscope {

struct TrainCommand {
    TrainingRequest request;
    Stopped stopped = Stopped::Resume;
    bool onlyForecasts = false;
};

void run(const TrainCommand& command);

} // namespace oodscope
