#pragma once

#include "core/marks.h"
#include "ui/browser/thumbnail_cache.h"
#include "ui/common/streaming_model.h"
#include "ui/state/shared_state.h"

#include <vector>

namespace oodscope {

/// Images in order, with the snapshot that they were chosen from.
struct ImageRows {
    SnapshotPtr snapshot;
    std::vector<ImageRef> images;
};

/// A row for each listed image. It holds eight bytes a row, and reads all else from the snapshot's columns.
class ImageTableModel : public StreamingModel {
public:
    enum Column : std::uint8_t { Path, Set, Label, Predicted, Judgement, Score, Confidence, Entropy, H, G };
    static constexpr int columns = G + 1;

    /// Any column answers these. The captions are a tile's two lines, while a finding gives it its own.
    enum ExtraRole : std::uint16_t {
        ThumbnailRole = Qt::UserRole,
        SetColourRole,
        VerdictRole,
        MarkRole,
        CaptionsRole
    };

    explicit ImageTableModel(const SharedState& state);

    void replace(ImageRows rows);
    ImageRef imageAt(int row) const { return rows_.images.at(row); }
    const std::vector<ImageRef>& images() const { return rows_.images; }
    /// −1 when the image is not listed.
    int rowOf(ImageRef image) const;

    static SortKey sortKeyOf(int column);
    static Column columnOf(SortKey key);

    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(ImageRef image, Column column) const;
    QString summaryOf(ImageRef image) const;
    const Mark* markOf(ImageRef image) const;
    QStringList captionsOf(ImageRef image) const;
    QString titleOf(Column column) const;

    const SharedState& state_;
    ImageRows rows_;
    mutable ThumbnailCache thumbnails_;
};

} // namespace oodscope
