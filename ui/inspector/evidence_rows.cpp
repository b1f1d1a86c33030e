#include "ui/inspector/evidence_rows.h"

#include "ui/common/wording.h"

namespace oodscope {

std::vector<TextTable::Row> factRows(const Snapshot& snapshot, ImageRef image) {
    const SetView& set = *snapshot.find(image.set);
    std::vector<TextTable::Row> rows{
        {{"Set", shown(set.name) + " (" + shown(nameOf(set.role)) + ")"}, roleExplanation(set.role)}};
    if (snapshot.model->layout.classes == 0) {
        return rows;
    }
    if (const std::int32_t label = set.labelOf(image.index); label != noLabel) {
        const bool right = label == set.columns->predicted[image.index];
        rows.push_back({{"Label", classText(snapshot, label) + (right ? "" : " (misclassified)")},
                        "The class that the image’s sub-folder names."});
    }
    rows.push_back({{"Predicted", classText(snapshot, set.columns->predicted[image.index])},
                    "The class with the largest logit."});
    rows.push_back({{"Entropy", numberText(set.columns->entropy[image.index]) + " nats"},
                    "How spread out the probabilities are: 0 when the model is certain."});
    return rows;
}

std::vector<TextTable::Row> classRows(const Snapshot& snapshot, const Inspection& inspection) {
    if (inspection.topClasses.empty()) {
        return {};
    }
    const QString explanation = inspection.g
                                    ? "A class’s logit is its h divided by the image’s g, which acts as "
                                      "a temperature; p is the softmax of the logits."
                                    : "p is the softmax of the logits.";
    std::vector<TextTable::Row> rows{
        {inspection.g ? QStringList{"Class", "h", "÷ g", "= logit", "p"} : QStringList{"Class", "logit", "p"},
         explanation}};
    for (const ClassEvidence& evidence : inspection.topClasses) {
        const QString name = classText(snapshot, evidence.classIndex);
        QStringList cells{name};
        if (inspection.g && evidence.h) {
            cells << fixedText(*evidence.h, 3) << numberText(*inspection.g);
        }
        // Rounding must not turn a probability into a certainty.
        cells << fixedText(evidence.logit, 2)
              << (evidence.probability > 0.999 ? ">0.999" : fixedText(evidence.probability, 3));
        rows.push_back({cells, name + ": p = " + confidenceText(evidence.probability), rows.size() == 1});
    }
    return rows;
}

std::vector<TextTable::Row> scoreRows(const Snapshot& snapshot, ImageRef image,
                                      const Inspection& inspection) {
    const SetColumns& columns = *snapshot.find(image.set)->columns;
    std::vector<TextTable::Row> rows{
        {{"Score", "Value"},
         "The ID percentile is the share of the id images that score lower than this one."}};
    if (!snapshot.idScores->empty()) {
        rows.front().cells << "ID percentile";
    }
    for (std::size_t index = 0; index < snapshot.scores.size(); ++index) {
        if (columns.scores[index].empty()) {
            continue;
        }
        const ScoreInfo& score = snapshot.scores[index];
        QStringList cells{shown(score.title), scoreText(score, columns.scores[index][image.index])};
        if (const auto percentile = inspection.idPercentiles[index]) {
            cells << percentText(*percentile);
        }
        const bool active = index == snapshot.activeScore;
        rows.insert(active ? rows.begin() + 1 : rows.end(),
                    {cells, shown(score.title) + ": " + shown(score.summary), active});
    }
    return rows;
}

QString temperatureRemark(const Snapshot& snapshot) {
    const double temperature = snapshot.temperature.value;
    return temperature == 1
               ? QString()
               : QString("p is at a temperature of %1: the softmax of logit ÷ %1. The scores are not.")
                     .arg(fixedText(temperature, 2));
}

} // namespace oodscope
