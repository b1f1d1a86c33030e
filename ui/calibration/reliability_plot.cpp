#include "ui/calibration/reliability_plot.h"

#include "ui/common/wording.h"

namespace oodscope {

ReliabilityPlot::ReliabilityPlot(SharedState& state)
    : StudyPlot(
          state, "reliability", "Reliability diagram",
          "Bars show how often the model is right at each confidence. A calibrated model’s dots lie on the "
          "dashed line. Click a bin, or use the arrow keys, to see its images.") {}

ReliabilityDiagram::Content ReliabilityPlot::content() const {
    Content shown{.rateName = "Accuracy", .heading = "Images", .count = [](std::size_t images) {
                      return countText(images, "image");
                  }};
    if (study()) {
        shown.bins = study()->latest().figures.bins;
        shown.rates = study()->latest().accuracies;
        shown.before =
            study()->hasTemperature() ? study()->before->figures.bins : std::span<const ReliabilityBin>();
        shown.colour = state().colourOf(study()->request.set);
        shown.isInLogOdds = study()->request.binning == Binning::EqualCount;
    }
    return shown;
}

std::optional<int> ReliabilityPlot::pickedBin() const {
    const auto part = pickedPart();
    return part ? std::optional(part->x()) : std::nullopt;
}

QString ReliabilityPlot::savedCaption() const {
    if (!study()) {
        return {};
    }
    const auto eceText = [this](const Reliability& one) {
        return QString("%1 %2 (noise floor %3)")
            .arg(isInLogOdds() ? "adaptive ECE" : "ECE",
                 fixedText(isInLogOdds() ? one.figures.adaptiveEce : one.figures.ece, 4),
                 fixedText(isInLogOdds() ? one.adaptiveNoiseFloor : one.figures.eceNoiseFloor, 4));
    };
    QString caption = QString("%1 · %2 %3 bins\nAt T = 1: %4.")
                          .arg(StudyPlot::savedCaption(), countText(bins().size()),
                               shown(nameOf(study()->request.binning)), eceText(*study()->before));
    if (study()->hasTemperature()) {
        caption += QString(" At T = %1: %2.")
                       .arg(fixedText(study()->request.temperature.value, 3), eceText(*study()->after));
    }
    return (caption + '\n' + shownLines(study()->notes)).trimmed();
}

void ReliabilityPlot::pickBin(int bin) {
    QString title = rangeText(bins()[bin]);
    if (study()->hasTemperature()) {
        title += study()->isCrossFitted ? ", cross-fitted"
                                        : " at T = " + fixedText(study()->request.temperature.value, 3);
    }
    pick({bin, 0}, title,
         [bin](const ShownStudy& of) { return imagesOfBin(of.request.set, of.latest(), bin); });
}

} // namespace oodscope
