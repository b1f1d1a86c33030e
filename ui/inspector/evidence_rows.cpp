#include "ui/inspector/evidence_rows.h"

#include "core/head_study.h"
#include "ui/common/wording.h"
#include "ui/decomposition/head_wording.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

/// Rounding must not turn a probability into a certainty.
QString probabilityCell(double probability) {
    return probability > 0.999 ? ">0.999" : fixedText(probability, 3);
}

std::vector<TextTable::Row> beliefRows(const Snapshot& snapshot, const Inspection& inspection) {
    std::vector<TextTable::Row> rows{
        {{"Class", "evidence", "belief", "p"},
         "With α = evidence + 1, a class’s belief is evidence ÷ Σα, and p is the Dirichlet’s mean, α ÷ Σα."}};
    for (const ClassEvidence& evidence : inspection.topClasses) {
        const QString name = classText(snapshot, evidence.classIndex);
        rows.push_back({{name, fixedText(Dirichlet::evidence(evidence.logit), 2),
                         probabilityCell(inspection.dirichlet->belief(evidence.logit)),
                         probabilityCell(evidence.probability)},
                        name + ": p = " + confidenceText(evidence.probability),
                        rows.size() == 1});
    }
    return rows;
}

/// Puts "unknown" among the classes' rows, where its logit ranks it.
void addUnknown(std::vector<TextTable::Row>& rows, const Inspection& inspection) {
    const double logit = *inspection.unknownLogit;
    const auto ahead = std::ranges::count_if(
        inspection.topClasses, [logit](const ClassEvidence& known) { return known.logit >= logit; });
    const QStringList cells{"“unknown”", fixedText(logit, 2)};
    rows[1].stressed = ahead > 0;
    rows.insert(
        rows.begin() + 1 + ahead,
        {cells, "The largest of PROSER’s placeholders. p is over the known classes alone.", ahead == 0});
}

} // namespace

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
    rows.push_back(
        {{"Predicted", predictionText(snapshot, set, image.index)}, "The class with the largest logit."});
    if (snapshot.model->isEvidential) {
        rows.push_back(
            {{"Uncertainty",
              probabilityCell(Dirichlet(snapshot.outputsOf(set, image.index).logits).uncertainty())},
             "The share of belief that goes to no class: 1 with no evidence at all."});
    }
    rows.push_back({{"Entropy", numberText(set.columns->entropy[image.index]) + " nats"},
                    "How spread out the probabilities are: 0 when the model is certain."});
    if (hasDecomposition(snapshot) && headReadingOf(snapshot) == HeadReading::Quotient) {
        rows.push_back({{factorName(snapshot, "g"), numberText(set.columns->g[image.index])},
                        "It divides the h of every class, and so acts as a temperature."});
    }
    return rows;
}

std::vector<TextTable::Row> classRows(const Snapshot& snapshot, const Inspection& inspection) {
    if (inspection.topClasses.empty()) {
        return {};
    }
    if (inspection.dirichlet) {
        return beliefRows(snapshot, inspection);
    }
    // PROSER's row "unknown" has no h, and needs the room.
    const bool showsQuotient = inspection.g && !inspection.unknownLogit;
    const QString explanation = showsQuotient
                                    ? "A class’s logit is its h divided by the image’s g, which acts as "
                                      "a temperature; p is the softmax of the logits."
                                    : "p is the softmax of the logits.";
    std::vector<TextTable::Row> rows{
        {showsQuotient ? QStringList{"Class", "h", "h ÷ g", "p"} : QStringList{"Class", "logit", "p"},
         explanation}};
    for (const ClassEvidence& evidence : inspection.topClasses) {
        const QString name = classText(snapshot, evidence.classIndex);
        QStringList cells{name};
        if (showsQuotient && evidence.h) {
            cells << fixedText(*evidence.h, 3);
        }
        cells << fixedText(evidence.logit, 2) << probabilityCell(evidence.probability);
        rows.push_back({cells, name + ": p = " + confidenceText(evidence.probability), rows.size() == 1});
    }
    if (inspection.unknownLogit) {
        addUnknown(rows, inspection);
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
