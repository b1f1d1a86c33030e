#pragma once

#include "formats/training_record.h"
#include "model/weights.h"

namespace oodscope {

/// A stopped training, as its file holds it.
struct ResumePoint {
    UnfinishedTraining record;
    Weights weights;
    Weights moments;
};

/// Replaces the file whole or not at all.
void writeResumeFile(const std::filesystem::path& file, const ResumePoint& point);
ResumePoint readResumeFile(const std::filesystem::path& file);

} // namespace oodscope
