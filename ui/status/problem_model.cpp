#include "ui/status/problem_model.h"

#include "ui/common/wording.h"

namespace oodscope {

void ProblemModel::setSnapshot(SnapshotPtr snapshot) {
    std::vector<Group> groups;
    int rows = 0;
    for (const bool failed : {true, false}) {
        for (const SetView& set : snapshot->sets) {
            groups.push_back({&set, failed ? *set.failures : set.images->skipped, failed});
            rows += static_cast<int>(groups.back().problems.size());
        }
    }
    swapRows(rows, [&] {
        snapshot_ = std::move(snapshot);
        groups_ = std::move(groups);
    });
}

int ProblemModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : Reason + 1;
}

QVariant ProblemModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const QString text = textAt(index.row(), index.column());
    return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

QVariant ProblemModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{"Outcome", "Set", "File", "Reason"}.value(section);
}

QString ProblemModel::textAt(std::size_t row, int column) const {
    for (const Group& group : groups_) {
        if (row < group.problems.size()) {
            const Problem& problem = group.problems[row];
            return QStringList{group.failed ? "failed" : "skipped", shown(group.set->name),
                               shown(problem.path), shown(problem.reason)}
                .at(column);
        }
        row -= group.problems.size();
    }
    return {};
}

} // namespace oodscope
