#include "ui/browser/thumbnail_cache.h"

#include "pipeline/inspection.h"
#include "ui/common/pictures.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

constexpr qsizetype cacheBytes = qsizetype{128} << 20;
constexpr qsizetype entryOverhead = 512;
constexpr std::size_t mostWaiting = 1024; // More than a screen holds; older ones have scrolled away.

QImage decodeThumbnail(const std::filesystem::path& file, int longestSide) {
    try {
        return toImage(loadPreview(file, longestSide));
    } catch (const std::exception&) {
        return {}; // The tile stays blank, and the inspector gives the reason.
    }
}

} // namespace

ThumbnailCache::ThumbnailCache(int longestSide) : longestSide_(longestSide), images_(cacheBytes) {
    decoders_.setMaxThreadCount(2);
    announcement_.setSingleShot(true);
    announcement_.setInterval(30);
    connect(&announcement_, &QTimer::timeout, this, &ThumbnailCache::ready);
}

QImage ThumbnailCache::find(const SetView& set, std::uint32_t index) {
    const quint64 key = (static_cast<quint64>(set.id) << 32) | index;
    if (const QImage* image = images_.object(key)) {
        return *image;
    }
    if (!decoding_.contains(key)) {
        std::erase_if(waiting_, [key](const Request& request) { return request.key == key; });
        waiting_.push_back({key, fileOf(set, index)});
        if (waiting_.size() > mostWaiting) {
            waiting_.pop_front();
        }
        decodeNewest();
    }
    return {};
}

void ThumbnailCache::decodeNewest() {
    // Several are kept in flight, or the decoders would sit idle through every repaint.
    while (!waiting_.empty() && decoding_.size() < 8 * decoders_.maxThreadCount()) {
        Request request = std::move(waiting_.back());
        waiting_.pop_back();
        decoding_.insert(request.key);
        decoders_.start([this, request = std::move(request)] {
            QMetaObject::invokeMethod(
                this, [this, key = request.key, image = decodeThumbnail(request.file, longestSide_)] {
                    decoding_.remove(key);
                    images_.insert(key, new QImage(image), image.sizeInBytes() + entryOverhead);
                    decodeNewest();
                    if (!announcement_.isActive()) {
                        announcement_.start();
                    }
                });
        });
    }
}

} // namespace oodscope
