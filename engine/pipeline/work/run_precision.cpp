// How a Run comes to its precision.
#include "pipeline/check/precision_check.h"
#include "pipeline/work/run.h"

#include <format>

namespace oodscope {

Run::Run(const Run& other, Precision precision)
    : request_(other.request_), model_{.info = other.model_.info, .classes = other.model_.classes},
      lastLayer_(other.lastLayer_), precisionNote_(other.precisionNote_), runnable_([&] {
          request_.precision = std::move(precision);
          const Runnable& own = *other.runnable_;
          return atPrecision(
              {.program = own.program, .inputMismatch = own.inputMismatch, .precisions = own.precisions});
      }()),
      outputs_(model_.info, request_.useCache, request_.shardFolder), guess_(other.guess_) {}

std::string Run::obstacleTo(NumberFormat format, const Runnable& runnable) {
    if (format == NumberFormat::Fp32) {
        return {};
    }
    return runnable.precisions
               ? runnable.precisions->obstacleTo(format)
               : std::format("{} needs the weights of a classifier whose network oodscope knows. Exported "
                             "graphs and detectors run in fp32.",
                             nameOf(format));
}

std::shared_ptr<const Runnable> Run::atPrecision(Runnable runnable) {
    const auto& [format, trial] = request_.precision;
    const std::string obstacle = obstacleTo(format, runnable);
    const bool isReady = obstacle.empty() && trial && trial->subject == subjectOf(model_.info);
    model_.info.precision = isReady ? request_.precision : Precision();
    if (isReady) {
        runnable.executor = runnable.precisions->executorIn(format, trial->ranges);
    } else if (!runnable.executor) {
        runnable.executor = runnable.precisions->executorIn(NumberFormat::Fp32, {});
    }
    explainPrecision(!obstacle.empty() || isReady || request_.precision.isExact()
                         ? obstacle
                         : std::format("{} is first checked on {} images or more that are not outliers.",
                                       nameOf(format), leastImagesForPrecision));
    return std::make_shared<const Runnable>(std::move(runnable));
}

void Run::explainPrecision(const std::string& whyExact) {
    std::erase(model_.info.notes, precisionNote_);
    precisionNote_ = whyExact.empty() ? "" : "It runs in fp32 for now. " + whyExact;
    if (!whyExact.empty()) {
        addNote(precisionNote_);
    }
}

} // namespace oodscope
