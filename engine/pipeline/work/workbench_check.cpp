// How a Workbench holds a guessed preprocessing against its images, before it scores them.
#include "core/error.h"
#include "formats/hash.h"
#include "pipeline/work/set_identity.h"
#include "pipeline/work/set_labels.h"
#include "pipeline/work/workbench.h"

namespace oodscope {
namespace {

std::string basisOfCheck(const SetView& set) {
    return identityOf(set) + hexOf(digestOf(std::as_bytes(std::span(labelTableOf(set)))));
}

} // namespace

const SetView* Workbench::setAwaitingCheck() const {
    if (!run_ || !run_->guess() || choices_.rule || run_->head() != nullptr) {
        return nullptr;
    }
    const SetView* set = setToCheckOn(sets_.views());
    return set != nullptr && basisOfCheck(*set) != checkedOn_ ? set : nullptr;
}

void Workbench::takeGuessAsChecked() {
    if (const SetView* set = setAwaitingCheck()) {
        checkedOn_ = basisOfCheck(*set);
    }
}

void Workbench::checkGuess(const SetView& set, const std::stop_token& stop) {
    const std::string basis = basisOfCheck(set);
    beginSlowStep(Activity::Analysing, "the preprocessing");
    halt();
    try {
        const PreprocessingVerdict verdict = checkPreprocessing(run_->trial(stop), set, stop);
        if (verdict.preprocessing != run_->info().preprocessing) {
            replaceRun(run_->reopenedWith(verdict.preprocessing, stop));
        }
        run_->noteCheck(verdict);
    } catch (const std::exception& error) {
        throwIfStopped(stop);
        run_->noteCheck(
            {run_->info().preprocessing, false, std::string("It could not be checked: ") + error.what()});
    }
    checkedOn_ = basis;
    changed_ = true;
    slowStep_.reset();
}

} // namespace oodscope
