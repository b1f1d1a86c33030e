#include "pipeline/threshold_file.h"

#include "core/error.h"
#include "formats/threshold/reader.h"
#include "formats/threshold/writer.h"
#include "metrics/excess_rejection.h"
#include "pipeline/boxes/box_export.h"
#include "pipeline/input_guard.h"
#include "pipeline/threshold.h"
#include "pipeline/work/record_rates.h"

#include <cmath>

namespace oodscope {
namespace {

bool keepsTheRulesCut(const Snapshot& snapshot, const ThresholdGoal& goal) {
    return snapshot.rule && goal == ThresholdGoal(FixedCut{snapshot.rule->cut});
}

std::string whyNotReady(const Snapshot& snapshot) {
    if (!snapshot.model) {
        return "There is no threshold yet. Open a model first.";
    }
    if (snapshot.isHeadFitted) {
        return "A threshold on cross-validated heads cannot be exported, because no one model gives these "
               "scores. Train a model on these classes first.";
    }
    const ScoreInfo& score = snapshot.scores[snapshot.chosenScore];
    if (std::string never = whyNeverExportable(score); !never.empty()) {
        return never;
    }
    if (!score.unavailable.empty()) {
        return score.title + " is not available. " + score.unavailable;
    }
    for (const SetView& set : snapshot.sets) {
        if ((set.role == Role::Fit || set.role == Role::Id) && set.counts.waiting > 0) {
            return "The threshold is not final until all of " + set.name + " is scored.";
        }
    }
    if (snapshot.activeScore != snapshot.chosenScore || score.isProvisional) {
        return "The threshold is not final until " + score.title + " is worked out. " + score.note;
    }
    return "";
}

std::string whyNoCut(const CutChoice& choice) {
    if (!choice.cut) {
        return choice.remark;
    }
    return std::isfinite(choice.cut->value) ? "" : "The cut is not a finite number. Choose another goal.";
}

CutRecord recordCut(const Snapshot& snapshot, const ThresholdGoal& goal, const CutChoice& choice) {
    RecordedRates rates = recordRates(snapshot, goal, *choice.cut);
    CutRecord record{
        .cut = choice.cut->value, .goal = goal, .remark = choice.remark, .setRates = std::move(rates.sets)};
    if (snapshot.boxes) {
        record.boxes = boxRuleOf(snapshot);
    }
    if (keepsTheRulesCut(snapshot, goal)) {
        record.idKept = snapshot.rule->idKept;
        record.idImages = snapshot.rule->idImages;
    } else if (rates.id) {
        record.idKept = shareOf(rates.id->images - rates.id->rejected, rates.id->images).value;
        record.idImages = rates.id->images;
    }
    return record;
}

void refuseIf(const std::string& reason) {
    if (!reason.empty()) {
        throw InputError(reason);
    }
}

} // namespace

std::string whyNeverExportable(const ScoreInfo& score) {
    return score.kind != ScoreKind::Pooled
               ? ""
               : "A threshold on " + score.title +
                     " cannot be exported, because an image's score depends on the other images of its set. "
                     "Choose another score.";
}

std::string whyNotExportable(const Snapshot& snapshot, const ThresholdGoal& goal) {
    const std::string reason = whyNotReady(snapshot);
    return reason.empty() ? whyNoCut(chooseCut(snapshot, goal)) : reason;
}

void exportThreshold(const Snapshot& snapshot, const ThresholdGoal& goal, const std::filesystem::path& file) {
    refuseIf(whyNotReady(snapshot));
    checkThresholdTarget(snapshot, file);
    const CutChoice choice = chooseCut(snapshot, goal);
    refuseIf(whyNoCut(choice));
    writeThresholdFile(file, snapshot, recordCut(snapshot, goal, choice));
}

std::shared_ptr<const DecisionRule> readThreshold(const std::filesystem::path& file) {
    return std::make_shared<const DecisionRule>(readThresholdFile(file));
}

bool isRejectedFarMoreThanId(const DecisionRule& rule, std::size_t rejected, std::size_t scored) {
    if (!rule.idKept) {
        return false;
    }
    const auto idRejected = std::llround((1 - *rule.idKept) * static_cast<double>(rule.idImages));
    return isFarAbove({rejected, scored}, {static_cast<std::size_t>(idRejected), rule.idImages});
}

} // namespace oodscope
