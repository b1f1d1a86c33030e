#include "pipeline/analysis/analysis_job.h"

#include "core/error.h"

#include "model/torch_error.h"

namespace oodscope {

std::vector<Analysis> AnalysisJob::finish() {
    try {
        return BackgroundJob::finish();
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& error) {
        std::vector<Analysis> refused;
        refused.reserve(scores_.size());
        for (const std::size_t score : scores_) {
            refused.push_back(
                {.score = score, .refusal = "It could not be worked out (" + gistOf(error) + ")."});
        }
        return refused;
    }
}

} // namespace oodscope
