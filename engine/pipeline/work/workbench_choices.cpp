// The requests to a Workbench that choose how the outputs are read.
#include "core/box_calibrator.h"
#include "core/error.h"
#include "core/precision_trial.h"
#include "pipeline/work/workbench.h"
#include "score/registry.h"

#include <format>

namespace oodscope {
namespace {

/// For a run that gives the rule's check vectors, so that its trial holds even for another file of the model.
std::unique_ptr<Run> atPrecisionOf(const DecisionRule& rule, const Run& run, const std::stop_token& stop) {
    Precision precision = rule.precision;
    if (precision.trial) {
        PrecisionTrial trial = *precision.trial;
        trial.subject = subjectOf(run.info());
        precision.trial = std::make_shared<const PrecisionTrial>(std::move(trial));
    }
    ModelRequest request = run.request();
    request.preprocessing = PreprocessingChoices::allOf(rule.preprocessing);
    request.precision = precision;
    // Opened again, since the precision may bring another device.
    auto reopened = std::make_unique<Run>(std::move(request), stop);
    if (const std::string obstacle = reopened->obstacleToPrecision(); !obstacle.empty()) {
        throw InputError(std::format("{} was made in {}, and its cut holds for no other precision. {}",
                                     rule.name, nameOf(precision.format), obstacle));
    }
    if (reopened->info().hash != run.info().hash) {
        throw InputError(run.info().name + " has changed since it was opened. Open it again.");
    }
    return reopened;
}

} // namespace

void Workbench::chooseScore(const std::string& id) {
    const std::size_t score = indexOfScore(id);
    if (const std::string reason = snapshot().scores[score].unavailable; !reason.empty()) {
        throw InputError("The score " + id + " is not available. " + reason);
    }
    if (std::exchange(choices_.chosen, score) != score) {
        choices_.rule.reset();
        missing_.thresholdFile.clear();
    }
    choicesChanged();
}

void Workbench::requestScores(const std::vector<std::string>& ids) {
    std::vector<std::size_t> scores(ids.size());
    std::ranges::transform(ids, scores.begin(), indexOfScore);
    choices_.requested = std::move(scores);
    choicesChanged();
}

void Workbench::chooseScoreSettings(const ScoreSettings& settings) {
    checkSettings(settings);
    if (choices_.settings != settings) {
        announceRereading("the scores");
        choices_.settings = settings;
        choices_.rule.reset();
        choicesChanged();
    }
}

void Workbench::chooseTemperature(Temperature temperature) {
    if (!(temperature.value >= Temperature::least && temperature.value <= Temperature::most)) {
        throw InputError(
            std::format("The temperature must be from {} to {}.", Temperature::least, Temperature::most));
    }
    if (state_.temperature.value != temperature.value) {
        announceRereading("the confidences");
    }
    state_.temperature = temperature;
    relabel();
}

void Workbench::chooseBins(int bins) {
    if (bins < 1 || bins > Snapshot::mostBins) {
        throw InputError("The number of bins must be from 1 to " + std::to_string(Snapshot::mostBins) + ".");
    }
    if (state_.bins != bins) {
        announceRereading("the calibration");
    }
    state_.bins = bins;
    relabel();
}

void Workbench::applyRule(const std::shared_ptr<const DecisionRule>& rule, const std::filesystem::path& file,
                          const std::stop_token& stop) {
    if (!rule) {
        choices_.rule.reset();
        relabel();
        choicesChanged();
        return;
    }
    if (!run_) {
        throw InputError("Open the model of " + rule->name + " first.");
    }
    if (wantsHead_) {
        throw InputError(rule->name + " was made for a model's own head. Go back to that first.");
    }
    std::unique_ptr<Run> reopened;
    if (run_->info().preprocessing != rule->preprocessing) {
        beginSlowStep(Activity::LoadingModel, run_->request().path);
        ModelRequest request = run_->request();
        request.preprocessing = PreprocessingChoices::allOf(rule->preprocessing);
        try {
            reopened = std::make_unique<Run>(std::move(request), stop);
        } catch (const InputError& error) {
            throw InputError(rule->name + " was made for another model: " + error.what());
        }
    }
    ScoreChoices ruled = choicesUnder(rule, reopened ? *reopened : *run_);
    if (const Run& run = reopened ? *reopened : *run_;
        run.request().precision.format != rule->precision.format ||
        keyOf(run.info().precision) != keyOf(rule->precision)) {
        reopened = atPrecisionOf(*rule, run, stop);
    }
    if (reopened) {
        halt();
        replaceRun(std::move(reopened));
    }
    if (run_->guess()) {
        run_->noteCheck({rule->preprocessing, true,
                         "It is that of " + rule->name + ", whose check vectors the model reproduces."});
        checkedOn_.clear();
    }
    ruled.requested = std::move(choices_.requested);
    choices_ = std::move(ruled);
    ruleFile_ = file;
    boxes_.settings = rule->boxes ? rule->boxes->settings : boxes_.settings;
    missing_.thresholdFile.clear();
    chooseTemperature({.value = std::clamp(rule->temperature, Temperature::least, Temperature::most)});
    choicesChanged();
}

// Only once, since a snapshot would have the images read for each of the choices that wait in line.
void Workbench::announceRereading(const std::string& subject) {
    constexpr std::size_t logitsThatTakeLong = 50'000'000;
    if (run_ && !isRereadingAnnounced_ &&
        sets_.totals().scored * run_->info().layout.classes > logitsThatTakeLong) {
        beginSlowStep(Activity::Analysing, subject);
        isRereadingAnnounced_ = true;
    }
}

void Workbench::choicesChanged() {
    changed_ = true;
    // A cancelled run stays so. Cancelled work on one score does not hold up another.
    if (sets_.totals().waiting == 0) {
        startAfterCancel();
    }
}

} // namespace oodscope
