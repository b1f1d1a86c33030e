#pragma once

#include "core/snapshot.h"

#include <QCache>
#include <QImage>
#include <QObject>
#include <QSet>
#include <QThreadPool>
#include <QTimer>

#include <deque>
#include <filesystem>

namespace oodscope {

/// Decodes thumbnails on demand, off the interface thread, and keeps the most recently used.
class ThumbnailCache : public QObject {
    Q_OBJECT

public:
    /// The usual side is a tile's at 200 %.
    explicit ThumbnailCache(int longestSide = 192);

    /// Null until ready() has announced it, and for a file that can no longer be read.
    QImage find(const SetView& set, std::uint32_t index);

signals:
    void ready();

private:
    struct Request {
        quint64 key = 0;
        std::filesystem::path file;
    };

    void decodeNewest();

    int longestSide_;
    QCache<quint64, QImage> images_;
    std::deque<Request> waiting_;
    QSet<quint64> decoding_;
    QTimer announcement_;  ///< Gathers a burst of thumbnails into one repaint.
    QThreadPool decoders_; ///< Last, so that it waits for its threads while the rest still stands.
};

} // namespace oodscope
