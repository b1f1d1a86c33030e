#include "ui/compare/score_table_model.h"

#include "ui/common/wording.h"

#include <numeric>

namespace oodscope {

ScoreTableModel::ScoreTableModel(const CompareState& state, QObject* parent)
    : StreamingModel(parent), state_(state) {}

void ScoreTableModel::showFigure(const DetectionFigure* figure) {
    figure_ = figure;
    refresh();
}

void ScoreTableModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    order_ = order;
    refresh();
}

void ScoreTableModel::refresh() {
    deciding_ = decidingSets(state_.results(0).snapshot());
    std::vector<Column> columns = columnsNow();
    if (columns.size() != columns_.size()) {
        beginResetModel();
        columns_ = std::move(columns);
        endResetModel();
    } else {
        columns_ = std::move(columns);
    }
    std::vector<Row> rows = rowsNow();
    swapRows(static_cast<int>(rows.size()), [&] { rows_ = std::move(rows); });
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

std::vector<ScoreTableModel::Column> ScoreTableModel::columnsNow() const {
    std::vector<Column> columns;
    if (figure_ == nullptr) {
        if (const SetView* set = state_.shared().outlierSet()) {
            for (const DetectionFigure& figure : detectionFigures) {
                columns.push_back({&figure, set->id, figure.title, figure.explanation});
            }
        }
        return columns;
    }
    for (const SetView& set : state_.results(0).snapshot().sets) {
        if (set.role == Role::Ood) {
            const QString remark = set.origin == SetOrigin::StandIn
                                       ? " Generated stand-ins can be far easier than real outliers."
                                       : "";
            columns.push_back({figure_, set.id, shown(set.name),
                               QString("%1 against %2. %3%4")
                                   .arg(figure_->title, shown(set.name), figure_->explanation, remark)});
        }
    }
    if (deciding_.size() > 1) {
        const bool leavesOut = deciding_.size() < columns.size();
        columns.push_back(
            {figure_, std::nullopt, leavesOut ? "Mean of real" : "Mean",
             QString("The mean over %1, each counting the same. Stand-ins count only when there are "
                     "no real outliers.")
                 .arg(countText(deciding_.size(), "set"))});
    }
    return columns;
}

std::vector<ScoreTableModel::Row> ScoreTableModel::rowsNow() const {
    const std::vector<ScoreInfo>& infos = state_.results(0).snapshot().scores;
    const Column* column = columnAt(sortColumn_);
    const bool descending = order_ == Qt::DescendingOrder;
    // Rows with figures, then those that may yet have them, then the rest. A pair goes by its first figure.
    const auto rankOf = [&](std::size_t score) {
        int tier = 2;
        for (std::size_t model = 0; model < state_.modelCount(); ++model) {
            if (const auto value = column != nullptr ? valueOf({score, model}, *column) : std::nullopt) {
                return std::pair(0, column->figure->merit(descending ? -*value : *value));
            }
            tier = state_.results(model).snapshot().scores[score].unavailable.empty() ? 1 : tier;
        }
        return std::pair(tier, 0.0);
    };
    std::vector<std::size_t> scores(infos.size());
    std::iota(scores.begin(), scores.end(), 0);
    if (sortColumn_ == NameColumn) {
        std::ranges::sort(scores, [&](std::size_t one, std::size_t other) {
            const int order = shown(infos[one].title).compare(shown(infos[other].title), Qt::CaseInsensitive);
            return descending ? order < 0 : order > 0;
        });
    }
    std::ranges::stable_sort(scores, {}, rankOf);
    std::vector<Row> rows;
    for (const std::size_t score : scores) {
        for (std::size_t model = 0; model < state_.modelCount(); ++model) {
            rows.push_back({score, model});
        }
    }
    return rows;
}

const ScoreTableModel::Column* ScoreTableModel::columnAt(int column) const {
    return column >= FirstFigureColumn && column < columnCount() ? &columns_[column - FirstFigureColumn]
                                                                 : nullptr;
}

int ScoreTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : FirstFigureColumn + static_cast<int>(columns_.size());
}

std::optional<double> ScoreTableModel::valueOf(Row row, const Column& column) const {
    if (row.model >= state_.modelCount()) {
        return std::nullopt;
    }
    return meanOver(column.set ? std::span(&*column.set, 1) : std::span(deciding_),
                    state_.results(row.model).of(row.score), column.figure->estimate);
}

QString ScoreTableModel::statusOf(Row row) const {
    const ComparisonCache& results = state_.results(row.model);
    if (const std::string& reason = results.snapshot().scores[row.score].unavailable; !reason.empty()) {
        return shown(reason);
    }
    if (state_.awaitsRequest(row.model, row.score)) {
        return "Not run: it takes another pass of the model over every image.";
    }
    return results.of(row.score).empty() ? "Being worked out…" : "";
}

QVariant ScoreTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || rowAt(index.row()).model >= state_.modelCount()) {
        return {};
    }
    const Row row = rowAt(index.row());
    const QString status = statusOf(row);
    switch (role) {
    case IsActiveRole:
        return row.model == 0 && row.score == state_.results(0).snapshot().activeScore;
    case IsFaintRole:
        return !status.isEmpty() || state_.results(row.model).isOutdated(row.score);
    case IsStatusRole:
        return !status.isEmpty();
    default:
        break;
    }
    const Column* column = columnAt(index.column());
    if (column == nullptr) {
        return leadingData(row, index.column(), role);
    }
    if (status.isEmpty()) {
        return figureData(row, *column, role);
    }
    return role == Qt::DisplayRole ? status : role == Qt::ToolTipRole ? plainToolTip(status) : QVariant();
}

QVariant ScoreTableModel::leadingData(Row row, int column, int role) const {
    const Snapshot& snapshot = state_.results(row.model).snapshot();
    const ScoreInfo& score = snapshot.scores[row.score];
    if (column == CurveColumn) {
        const auto colour = state_.curveColour(row.score);
        if (role == Qt::CheckStateRole && row.model == 0) {
            return colour ? Qt::Checked : Qt::Unchecked;
        }
        if (role == Qt::DecorationRole && colour) {
            return *colour;
        }
        return role == Qt::ToolTipRole || role == Qt::AccessibleTextRole ? "Draw this score’s curves"
                                                                         : QVariant();
    }
    if (column == ModelColumn) {
        return role == Qt::DisplayRole                     ? modelLetter(row.model)
               : role == Qt::ToolTipRole && snapshot.model ? plainToolTip(shown(snapshot.model->name))
                                                           : QVariant();
    }
    if (role == Qt::ToolTipRole) {
        return plainToolTip(
            QString("%1: %2\n%3").arg(shown(score.title), shown(score.summary), shown(score.note)).trimmed());
    }
    return role == Qt::AccessibleTextRole || (role == Qt::DisplayRole && row.model == 0) ? shown(score.title)
                                                                                         : QVariant();
}

QVariant ScoreTableModel::figureData(Row row, const Column& column, int role) const {
    const auto value = valueOf(row, column);
    if (!value) {
        return role == Qt::DisplayRole ? "–" : QVariant();
    }
    const DetectionFigure& figure = *column.figure;
    const ComparisonCache& results = state_.results(row.model);
    const Comparison* comparison = column.set ? against(results.of(row.score), *column.set) : nullptr;
    const QString interval = comparison != nullptr ? intervalText(comparison->figures.*figure.estimate) : "";
    const std::size_t base = rtlBaseOf(results.snapshot());
    std::optional<double> gain;
    if (results.snapshot().scores[row.score].kind == ScoreKind::Pooled && !results.isOutdated(row.score)) {
        if (const auto before = valueOf({base, row.model}, column)) {
            gain = figure.merit(*value - *before);
        }
    }
    switch (role) {
    case Qt::DisplayRole:
        return pointsText(*value);
    case IntervalRole:
        return interval;
    case GainRole:
        return gain ? *gain : QVariant();
    case IsBestRole:
        return std::ranges::none_of(rows_, [&](Row other) {
            const double rival = valueOf(other, column).value_or(*value);
            return figure.merit(rival) > figure.merit(*value) && pointsText(rival) != pointsText(*value);
        });
    case Qt::AccessibleTextRole:
    case Qt::ToolTipRole: {
        QString text = QString("%1 %2").arg(figure.title, percentText(*value));
        if (comparison != nullptr) {
            text += QString(", with a 95 % confidence interval of %1, from %2 and %3")
                        .arg(interval, countText(comparison->idCount, "ID image"),
                             countText(comparison->outlierCount, "outlier"));
        }
        if (gain) {
            text += QString(". Against its base, %1: %2")
                        .arg(shown(results.snapshot().scores[base].title), gainText(*gain));
        }
        return role == Qt::ToolTipRole ? plainToolTip(text + ".") : text;
    }
    default:
        return {};
    }
}

QVariant ScoreTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const Column* column = columnAt(section);
    if (orientation != Qt::Horizontal) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return column != nullptr ? column->title : section == NameColumn ? "Score" : "";
    case Qt::ToolTipRole:
        return column != nullptr ? plainToolTip(column->explanation) : QVariant();
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignVCenter | (column != nullptr ? Qt::AlignHCenter : Qt::AlignLeft));
    default:
        return {};
    }
}

} // namespace oodscope
