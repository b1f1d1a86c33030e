#pragma once

#include "core/snapshot.h"
#include "ui/common/streaming_model.h"

#include <span>
#include <vector>

namespace oodscope {

/// The files that failed, then those that were skipped, read in place from a snapshot.
class ProblemModel : public StreamingModel {
public:
    enum Column : std::uint8_t { Outcome, Set, Path, Reason };

    using StreamingModel::StreamingModel;

    void setSnapshot(SnapshotPtr snapshot);

    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Group {
        const SetView* set;
        std::span<const Problem> problems;
        bool failed;
    };

    QString textAt(std::size_t row, int column) const;

    SnapshotPtr snapshot_;
    std::vector<Group> groups_;
};

} // namespace oodscope
