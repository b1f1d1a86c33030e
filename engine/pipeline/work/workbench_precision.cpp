// How a Workbench calibrates and checks a lesser precision, before it scores at it.
#include "model/torch_error.h"
#include "pipeline/check/precision_check.h"
#include "pipeline/work/workbench.h"

#include <format>

namespace oodscope {

bool Workbench::awaitsTrial() const {
    if (!run_ || run_->request().precision.isExact() || choices_.rule ||
        !run_->obstacleToPrecision().empty()) {
        return false;
    }
    // A workspace's sample may lie in a set that has yet to be found again.
    const bool waitsForSets = !run_->ownInfo().precision.isExact() && !missing_.sets.empty();
    return !waitsForSets && sets_.basis() != triedOn_;
}

void Workbench::tryPrecision(const std::stop_token& stop) {
    const PrecisionSample sample(sets_.views(), run_->ownInfo().preprocessing.size);
    const std::shared_ptr<const PrecisionTrial> former = run_->ownInfo().precision.trial;
    if (former ? !sample.upholds(*former) : sample.isEnough()) {
        Precision precision{run_->request().precision.format};
        beginSlowStep(Activity::Analysing, std::format("the check of {}", nameOf(precision.format)));
        halt();
        const JobControl control{stop, [this](double share) {
                                     slowStep_->analysed = share;
                                     announce_();
                                 }};
        std::string failure;
        try {
            if (sample.isEnough()) {
                precision =
                    sample.tryOut(precision.format, *run_->runnable()->precisions, run_->ownInfo(), control);
            }
        } catch (const std::exception& error) {
            throwIfStopped(stop);
            failure = std::format("{} could not be checked: {}.", nameOf(precision.format), gistOf(error));
        }
        const std::string checkedOn = checkedOn_;
        replaceRun(std::make_unique<Run>(*run_, std::move(precision)));
        checkedOn_ = checkedOn;
        if (!failure.empty()) {
            run_->explainPrecision(failure);
        }
        slowStep_.reset();
    }
    triedOn_ = sets_.basis();
}

} // namespace oodscope
