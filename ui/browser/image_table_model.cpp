#include "ui/browser/image_table_model.h"

#include "ui/audit/marking.h"
#include "ui/common/wording.h"
#include "ui/decomposition/head_wording.h"
#include "ui/state/audit_state.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"
#include "ui/theme/theme.h"

#include <QFont>

#include <array>
#include <cmath>

namespace oodscope {
namespace {

struct ColumnFacts {
    SortKey key;
    const char* title;
    const char* explanation;
};

constexpr std::array<ColumnFacts, ImageTableModel::columns> columnFacts{{
    {SortKey::Path, "Image", "The file’s path within its folder."},
    {SortKey::Set, "Set", "The folder that the image came from."},
    {SortKey::Label, "Label", "The class that the image’s sub-folder or the label file names."},
    {SortKey::Predicted, "Predicted", "The class with the largest logit."},
    {SortKey::Score, "Verdict", "Accepted when the score is at least the threshold."},
    {SortKey::Score, "Score", "The chosen score: higher is more in-distribution."},
    {SortKey::Confidence, "Confidence", "The probability of the predicted class."},
    {SortKey::Entropy, "Entropy", "How spread out the probabilities are, in nats."},
    {SortKey::H, "h", "The dividend of the predicted class’s logit."},
    {SortKey::G, "g", "The divisor of every logit: a temperature, not a probability."},
}};

QVariant alignmentOf(int column) {
    return (Qt::AlignVCenter | (column >= ImageTableModel::Score ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

QString factorText(double value) {
    return std::isnan(value) ? QString() : numberText(value);
}

} // namespace

ImageTableModel::ImageTableModel(const SharedState& state) : state_(state), rows_{state.snapshot(), {}} {
    connect(&state, &SharedState::verdictsChanged, this, &ImageTableModel::announceChange);
    connect(&state.workspace(), &WorkspaceState::marksChanged, this, &ImageTableModel::announceChange);
    connect(&thumbnails_, &ThumbnailCache::ready, this, &ImageTableModel::announceChange);
}

void ImageTableModel::replace(ImageRows rows) {
    swapRows(static_cast<int>(rows.images.size()), [&] { rows_ = std::move(rows); });
    emit headerDataChanged(Qt::Horizontal, 0, columns - 1);
}

int ImageTableModel::rowOf(ImageRef image) const {
    const auto found = std::ranges::find(rows_.images, image);
    return found == rows_.images.end() ? -1 : static_cast<int>(found - rows_.images.begin());
}

SortKey ImageTableModel::sortKeyOf(int column) {
    return columnFacts.at(column).key;
}

ImageTableModel::Column ImageTableModel::columnOf(SortKey key) {
    return key == SortKey::Score
               ? Score
               : static_cast<Column>(std::ranges::find(columnFacts, key, &ColumnFacts::key) -
                                     columnFacts.begin());
}

int ImageTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columns;
}

QVariant ImageTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const ImageRef image = imageAt(index.row());
    const auto column = static_cast<Column>(index.column());
    const auto verdict = [&] { return state_.verdictOf(*rows_.snapshot, image); };
    switch (role) {
    case Qt::DisplayRole:
        return textOf(image, column);
    case Qt::ToolTipRole:
        return plainToolTip(summaryOf(image));
    case Qt::AccessibleDescriptionRole:
        return summaryOf(image);
    case Qt::TextAlignmentRole:
        return alignmentOf(column);
    case Qt::ForegroundRole:
        return column == Judgement && verdict() == Verdict::Flagged ? colours().flagged : colours().text;
    case ThumbnailRole:
        return thumbnails_.find(*rows_.snapshot->find(image.set), image.index);
    case SetColourRole:
        return state_.colourOf(image.set);
    case Qt::FontRole: {
        QFont font;
        font.setStrikeOut(true);
        return markOf(image) != nullptr && markOf(image)->decision == Decision::Drop ? font : QVariant();
    }
    case MarkRole:
        return markOf(image) != nullptr ? markText(*markOf(image)) : QString();
    case CaptionsRole:
        return captionsOf(image);
    case VerdictRole:
        return static_cast<int>(verdict());
    default:
        return {};
    }
}

QVariant ImageTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columns) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return titleOf(static_cast<Column>(section));
    case Qt::ToolTipRole:
        return QString(columnFacts.at(section).explanation);
    case Qt::TextAlignmentRole:
        return alignmentOf(section);
    default:
        return {};
    }
}

const Mark* ImageTableModel::markOf(ImageRef image) const {
    return oodscope::markOf(*state_.workspace().marks(), *rows_.snapshot->find(image.set)->images,
                            image.index);
}

QStringList ImageTableModel::captionsOf(ImageRef image) const {
    const auto& review = state_.audit().review();
    const auto finding = state_.audit().shown();
    const SetView* set = review && finding ? review->snapshot->find(image.set) : nullptr;
    if (set == nullptr || !review->findingsOf(*set, image.index).has(*finding)) {
        return {};
    }
    const SetAudit& audit = review->audit->sets.at(image.set);
    const QString size =
        QString("%1 × %2").arg(audit.size[image.index].width).arg(audit.size[image.index].height);
    switch (*finding) {
    case Finding::LabelError:
        return {classText(*review->snapshot, set->labelOf(image.index)),
                classText(*review->snapshot, audit.suggested[image.index]) + '?'};
    case Finding::Duplicate:
    case Finding::Leak:
        return {"group " + countText(audit.group[image.index] + 1), size};
    case Finding::OddSize:
    case Finding::ThinClass:
        return {shown(givenLabelOf(*review->snapshot, *set, image.index)), size};
    default:
        return {};
    }
}

QString ImageTableModel::titleOf(Column column) const {
    const QString title = columnFacts.at(column).title;
    return column == H || column == G ? factorName(*rows_.snapshot, title) : title;
}

QString ImageTableModel::textOf(ImageRef image, Column column) const {
    const Snapshot& snapshot = *rows_.snapshot;
    const SetView& set = *snapshot.find(image.set);
    const SetColumns& values = *set.columns;
    switch (column) {
    case Path:
        return shown(set.images->paths[image.index]);
    case Set:
        return shown(set.name);
    case Label:
        if (const Mark* mark = markOf(image)) {
            return (classText(snapshot, set.labelOf(image.index)) +
                    (mark->decision == Decision::Relabel ? " " : " · ") + markText(*mark))
                .trimmed();
        }
        return classText(snapshot, set.labelOf(image.index));
    case Predicted:
        return predictionText(snapshot, set, image.index);
    case Judgement:
        return verdictText(state_.verdictOf(snapshot, image));
    case Score:
        return scoreText(snapshot.scores[snapshot.activeScore], *activeScoreOf(snapshot, image));
    case Confidence:
        return confidenceText(values.confidence[image.index]);
    case Entropy:
        return numberText(values.entropy[image.index]);
    case H:
        return factorText(values.h[image.index]);
    case G:
        return factorText(values.g[image.index]);
    }
    return {};
}

QString ImageTableModel::summaryOf(ImageRef image) const {
    QStringList lines{textOf(image, Path)};
    for (const Column column : {Set, Label, Predicted, Score, Judgement}) {
        if (const QString text = textOf(image, column); !text.isEmpty()) {
            lines << titleOf(column) + ": " + text;
        }
    }
    return lines.join('\n');
}

} // namespace oodscope
