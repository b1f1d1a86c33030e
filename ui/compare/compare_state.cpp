#include "ui/compare/compare_state.h"

#include "ui/state/readings.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

/// None of the sets' colours, and legible on light and dark.
constexpr std::array<QRgb, 6> curveColours{0x8f63e0, 0xe0533d, 0x1fa8b8, 0x9a9a2a, 0xd048b6, 0xa5764a};

} // namespace

CompareState::CompareState(SharedState& shared, QObject* parent)
    : QObject(parent), shared_(shared), results_([this] { emit changed(); }) {
    const std::vector<ScoreInfo>& scores = shared.snapshot()->scores;
    for (const char* usual : {"auto", "msp"}) {
        toggleCurve(std::ranges::find(scores, usual, &ScoreInfo::id) - scores.begin());
    }
    connect(&shared, &SharedState::resultsChanged, this, &CompareState::refresh);
    connect(&second_, &SecondModel::resultsChanged, this, &CompareState::refresh);
    connect(&shared, &SharedState::verdictsChanged, this, [this] {
        const SetView* set = shared_.outlierSet();
        if (set != nullptr && std::exchange(outliers_, set->id) != set->id) {
            emit outliersChanged();
            emit changed();
        }
    });
    refresh();
}

void CompareState::compareOnceOpen(std::filesystem::path first, ModelRequest second) {
    awaited_.emplace(std::move(first), std::move(second));
}

void CompareState::setWatched(bool watched) {
    watched_ = watched;
    refresh();
}

void CompareState::requestPerturbing() {
    if (const auto& model = shared_.snapshot()->model) {
        perturbedModel_ = model->hash;
        requested_.clear(); // Cancel may have dropped them since they were last asked for.
        refresh();
    }
}

bool CompareState::awaitsRequest(std::size_t model, std::size_t score) const {
    const Snapshot& snapshot = results(model).snapshot();
    const ScoreInfo& info = snapshot.scores[score];
    return info.kind == ScoreKind::Perturbing && info.unavailable.empty() && !info.isReady &&
           !info.isRequested && snapshot.chosenScore != score;
}

std::vector<std::string> CompareState::wantedScores() const {
    std::vector<std::string> ids;
    for (const ScoreInfo& score : shared_.snapshot()->scores) {
        if (score.kind != ScoreKind::Perturbing || perturbedModel_) {
            ids.push_back(score.id);
        }
    }
    return ids;
}

void CompareState::refresh() {
    const SnapshotPtr first = shared_.snapshot();
    if (isEmpty(*first)) {
        second_.close();
    }
    if (awaited_ && first->model && first->model->path == awaited_->first) {
        second_.openAs(std::exchange(awaited_, std::nullopt)->second);
    }
    if (!first->model || perturbedModel_ != first->model->hash) {
        perturbedModel_.reset();
    }
    // A new model is not put through every score until someone looks.
    const bool wanted = (watched_ && first->has(Role::Ood)) ||
                        (!requested_.empty() && sameModel(*first, results_.snapshot()));
    const std::vector<std::string> ids = wanted ? wantedScores() : std::vector<std::string>();
    if (std::exchange(requested_, ids) != ids) {
        shared_.session().requestScores(ids);
    }
    second_.follow(first, ids);

    if (!second_.isInStepWith(*first)) {
        secondResults_.reset();
    } else if (!secondResults_) {
        secondResults_.emplace([this] { emit changed(); });
    }
    results_.follow(first, watched_);
    if (secondResults_) {
        secondResults_->follow(second_.snapshot(), watched_);
    }
    emit changed();
}

std::optional<QColor> CompareState::curveColour(std::size_t score) const {
    if (score == shared_.snapshot()->activeScore) {
        return colours().text;
    }
    const auto curve = std::ranges::find(curves_, score, &Curve::score);
    return curve == curves_.end() ? std::nullopt : std::optional(QColor(curveColours.at(curve->colour)));
}

void CompareState::toggleCurve(std::size_t score) {
    if (std::erase_if(curves_, [score](const Curve& curve) { return curve.score == score; }) == 0) {
        if (curves_.size() == curveColours.size()) {
            curves_.erase(curves_.begin());
        }
        std::size_t colour = 0;
        while (std::ranges::find(curves_, colour, &Curve::colour) != curves_.end()) {
            ++colour;
        }
        curves_.push_back({score, colour});
    }
    emit changed();
}

} // namespace oodscope
