#include "ui/decomposition/head_wording.h"

#include "core/box_inputs.h"
#include "core/box_row.h"
#include "ui/common/wording.h"

namespace oodscope {

QString headTabTitle(const Snapshot& snapshot) {
    const std::optional<HeadReading> reading = headReadingOf(snapshot);
    return reading == HeadReading::Placeholder ? "Unknown"
           : reading == HeadReading::Evidence  ? "Evidence"
                                               : "h / g";
}

QString headExplanation(const Snapshot& snapshot, HeadReading reading) {
    if (!headReadingOf(snapshot)) {
        return {};
    }
    if (reading == HeadReading::Placeholder) {
        return "PROSER answers “unknown” when that logit leads every class’s. Its bias was set so that "
               "95 % of ID images stay known.";
    }
    if (reading == HeadReading::Evidence) {
        return "Evidence gives each class a belief, and what is left is the uncertainty. Together they add "
               "up to 1.";
    }
    return snapshot.model->decomposition == Decomposition::Trained
               ? "The head was trained with logit = h ÷ g. h is how well an image matches a class; g acts as "
                 "a "
                 "temperature, and is not a probability."
               : "Derived: this model’s last layer is factored as h = logit ÷ ‖f‖ and g = 1 ÷ ‖f‖ "
                 "with f its features. That is a view, not a trained DeConf head.";
}

std::array<QString, 2> headNumberNames(const Snapshot& snapshot, HeadReading reading) {
    if (reading == HeadReading::Quotient) {
        return {factorName(snapshot, "h"), factorName(snapshot, "g")};
    }
    return reading == HeadReading::Placeholder
               ? std::array<QString, 2>{"Top class’s logit", "Logit of “unknown”"}
               : std::array<QString, 2>{"Top class’s belief", "Uncertainty"};
}

QString predictionText(const Snapshot& snapshot, const SetView& set, std::size_t index) {
    if (const OutputLayout& layout = snapshot.model->layout; layout.isDetector()) {
        const FoundBox best = BoxRow(snapshot.outputsOf(set, index).boxes, layout.boxes).at(0);
        return best.score >= snapshot.boxes->settings.leastScore
                   ? shown(snapshot.boxes->classNames[best.classIndex])
                   : "no box";
    }
    const QString known = classText(snapshot, set.columns->predicted[index]);
    return snapshot.model->layout.hasUnknown && isCalledUnknown(snapshot.outputsOf(set, index))
               ? "unknown (" + known + ")"
               : known;
}

} // namespace oodscope
