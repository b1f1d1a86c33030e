#include "ui/calibration/figure_rows.h"

#include "ui/common/wording.h"

namespace oodscope {

std::vector<TextTable::Row> figureRows(const CalibrationStudy& study) {
    std::vector<const Reliability*> columns{study.before.get()};
    std::vector<TextTable::Row> rows{{{"", "At T = 1", "floor"},
                                      "Before and after the temperature. The noise floor is the ECE that a "
                                      "perfectly calibrated model would "
                                      "show by chance on this many images."}};
    if (study.after && study.after != study.before) {
        columns.push_back(study.after.get());
        rows.front().cells = {"", "Before", "floor", "After", "floor"};
    }
    const auto add = [&](const QString& name, const QString& explanation,
                         const std::function<QStringList(const Reliability&)>& cellsOf) {
        rows.push_back({{name}, explanation});
        for (const Reliability* column : columns) {
            rows.back().cells << cellsOf(*column);
        }
    };
    const auto withFloor = [](double value, double floor) {
        return QStringList{fixedText(value, 4), fixedText(floor, 4)};
    };
    const auto alone = [](double Calibration::* figure) {
        return
            [figure](const Reliability& one) { return QStringList{fixedText(one.figures.*figure, 4), ""}; };
    };
    const auto inPercent = [](double Calibration::* figure) {
        return
            [figure](const Reliability& one) { return QStringList{percentText(one.figures.*figure, 2), ""}; };
    };
    add("ECE",
        "Expected calibration error: the mean gap between confidence and accuracy, in equal-width bins.",
        [&](const Reliability& one) { return withFloor(one.figures.ece, one.figures.eceNoiseFloor); });
    add("Adaptive ECE", "ECE over bins that hold equal numbers of images.",
        [&](const Reliability& one) { return withFloor(one.figures.adaptiveEce, one.adaptiveNoiseFloor); });
    add("Class-wise ECE", "ECE of each class’s probability, averaged over the classes.",
        [&](const Reliability& one) { return withFloor(one.figures.classwiseEce, one.classwiseNoiseFloor); });
    add("MCE", "The gap in the diagram’s worst bin, which may hold very few images.",
        alone(&Calibration::mce));
    add("NLL", "The mean of minus the log of the true class’s probability.", alone(&Calibration::nll));
    add("Brier score", "The mean squared error of the probabilities, summed over classes.",
        alone(&Calibration::brier));
    add("Confidence", "The accuracy that the model claims: above the true one, it is overconfident.",
        inPercent(&Calibration::meanConfidence));
    add("Accuracy",
        "The share of the " + countText(study.before->figures.count, "labelled image") +
            " that the model gets right, which no temperature changes.",
        inPercent(&Calibration::accuracy));
    rows[study.request.binning == Binning::EqualWidth ? 1 : 2].stressed = true;
    return rows;
}

} // namespace oodscope
