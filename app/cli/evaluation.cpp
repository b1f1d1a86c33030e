#include "app/cli/evaluation.h"

#include "app/cli/preparation.h"
#include "app/cli/waiting.h"
#include "core/error.h"
#include "pipeline/export.h"
#include "pipeline/temperature_fit.h"
#include "pipeline/threshold_file.h"

#include <format>

namespace oodscope {
namespace {

std::size_t indexOf(const Snapshot& snapshot, const std::string& id) {
    const auto found = std::ranges::find(snapshot.scores, id, &ScoreInfo::id);
    if (found == snapshot.scores.end()) {
        std::string known;
        for (const ScoreInfo& score : snapshot.scores) {
            known += (known.empty() ? "" : ", ") + score.id;
        }
        throw InputError("There is no score named \"" + id + "\". The scores are " + known + ".");
    }
    return static_cast<std::size_t>(found - snapshot.scores.begin());
}

} // namespace

Evaluation::Evaluation(Session& session, ResultOptions options)
    : session_(session), options_(std::move(options)) {
    if (options_.scores.empty()) {
        options_.scores.emplace_back(options_.picksBest ? allScores : "auto");
    }
    session_.chooseBins(options_.bins);
    session_.chooseBoxSettings(options_.boxes);
    session_.chooseScoreSettings(options_.settings);
    const SnapshotPtr snapshot = settled(session_);
    checkNamedScores(*snapshot);
    checkSetsSuffice(*snapshot, options_);

    std::vector<std::string> ids;
    for (const std::size_t score : scoresIn(*snapshot)) {
        ids.push_back(snapshot->scores[score].id);
    }
    const std::string never = whyNeverExportable(snapshot->scores[indexOf(*snapshot, ids.front())]);
    if (!never.empty() && !options_.files.threshold.empty() && !options_.picksBest) {
        throw InputError(never);
    }
    session_.chooseScore(ids.front());
    session_.requestScores(std::move(ids));
    settled(session_);
}

Findings Evaluation::run() {
    const auto check = [this](const Snapshot& snapshot) {
        checkNamedScores(snapshot);
        if (options_.check) {
            options_.check(snapshot);
        }
    };
    SnapshotPtr scored = finish(session_, check);
    const std::optional<LabelOffer> accepted = options_.acceptsMapping ? scored->labelOffer : std::nullopt;
    if (accepted) {
        session_.acceptLabelOffer(*accepted);
        scored = finish(session_, check);
    }
    ExportChoices choices{.scores = scoresIn(*scored), .goal = options_.goal, .binning = options_.binning};
    if (options_.picksBest) {
        choices.picked = pickBestScore(*scored, choices.scores);
        if (!choices.picked) {
            throw InputError(
                "--pick-best needs ID images and outliers in both halves, and a score other than "
                "RTL. Add more images or scores.");
        }
        session_.chooseScore(scored->scores[choices.picked->score].id);
    }
    session_.chooseTemperature(options_.temperature.isFitted ? fitTemperature(*scored).temperature
                                                             : options_.temperature);
    Findings findings = findingsOn(finish(session_, check), choices);
    findings.acceptedOffer = accepted;
    return findings;
}

/// Whether they are available or not, since that may change as the images come in.
std::vector<std::size_t> Evaluation::scoresIn(const Snapshot& snapshot) const {
    std::vector<std::size_t> scores;
    for (const std::string& id : options_.scores) {
        if (id != allScores) {
            scores.push_back(indexOf(snapshot, id));
            continue;
        }
        for (std::size_t score = 0; score < snapshot.scores.size(); ++score) {
            if (snapshot.scores[score].kind != ScoreKind::Perturbing) {
                scores.push_back(score);
            }
        }
    }
    return scores;
}

void Evaluation::checkNamedScores(const Snapshot& snapshot) const {
    for (const std::string& id : options_.scores) {
        if (id == allScores) {
            continue;
        }
        if (const std::string& reason = snapshot.scores[indexOf(snapshot, id)].unavailable; !reason.empty()) {
            throw InputError(
                std::format("The score {} is not available for {}. {}", id, snapshot.model->name, reason));
        }
    }
}

} // namespace oodscope
