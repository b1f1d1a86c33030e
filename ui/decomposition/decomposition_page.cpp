#include "ui/decomposition/decomposition_page.h"

#include "ui/common/widgets.h"
#include "ui/decomposition/scatter_plot.h"
#include "ui/plots/legend.h"
#include "ui/state/hints.h"

namespace oodscope {
namespace {

QString decompositionText(const Snapshot& snapshot) {
    switch (snapshot.model ? snapshot.model->decomposition : Decomposition::None) {
    case Decomposition::Trained:
        return "The head was trained with logit = h ÷ g. h is how well an image matches a class; g acts as a "
               "temperature, and is not a probability.";
    case Decomposition::Derived:
        return "Derived: this model has an ordinary last layer, factored as h = logit ÷ ‖f‖ and g = 1 ÷ ‖f‖ "
               "with f its features. That is a view, not a trained DeConf head.";
    case Decomposition::None:
        break;
    }
    return {};
}

} // namespace

DecompositionPage::DecompositionPage(SharedState& state) : Card("scatterCard", "h against g") {
    QLabel* explanation = makeParagraph(Look::Caption);
    explanation->setObjectName("decompositionNote");
    titleRow()->addSpacing(8);
    titleRow()->addWidget(new Legend(state), 1);
    addUnderTitle(explanation);
    setContent(new ScatterPlot(state));

    const auto refresh = [this, explanation, &state] {
        setHint(hintForDecomposition(*state.snapshot()));
        showText(explanation, decompositionText(*state.snapshot()));
    };
    connect(&state, &SharedState::resultsChanged, this, refresh);
    refresh();
}

} // namespace oodscope
