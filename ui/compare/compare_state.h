#pragma once

#include "ui/compare/comparison_cache.h"
#include "ui/compare/second_model.h"
#include "ui/state/shared_state.h"

namespace oodscope {

/// What the parts of the Compare view share: the figures of one or two models, and which curves are drawn.
class CompareState : public QObject {
    Q_OBJECT

public:
    CompareState(SharedState& shared, QObject* parent);

    SharedState& shared() const { return shared_; }
    SecondModel& second() { return second_; }

    /// Opens `second` as soon as the window's model is the file `first`.
    void compareOnceOpen(std::filesystem::path first, ModelRequest second);

    /// Figures are worked out only while they are watched. The first look asks for the scores.
    void setWatched(bool watched);
    void requestPerturbing();
    /// Whether the score is left alone until requestPerturbing() is called.
    bool awaitsRequest(std::size_t model, std::size_t score) const;

    std::size_t modelCount() const { return secondResults_ ? 2 : 1; }
    const ComparisonCache& results(std::size_t model) const {
        return model == 0 ? results_ : *secondResults_;
    }

    /// None for a score whose curves are not drawn. The active score's always are.
    std::optional<QColor> curveColour(std::size_t score) const;
    /// With every colour taken, the curve drawn for longest gives way.
    void toggleCurve(std::size_t score);

signals:
    void changed();
    /// Another outlier set is chosen. changed() follows.
    void outliersChanged();

private:
    struct Curve {
        std::size_t score = 0;
        std::size_t colour = 0;
    };

    void refresh();
    std::vector<std::string> wantedScores() const;

    SharedState& shared_;
    bool watched_ = false;
    std::vector<std::string> requested_;
    /// The model that the perturbing scores were asked of. Another must be asked anew.
    std::optional<std::string> perturbedModel_;
    std::optional<std::pair<std::filesystem::path, ModelRequest>> awaited_;
    std::optional<SetId> outliers_;
    std::vector<Curve> curves_;
    ComparisonCache results_;
    std::optional<ComparisonCache> secondResults_;
    SecondModel second_;
};

} // namespace oodscope
