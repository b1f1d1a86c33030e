#pragma once

#include "ui/common/latest_job.h"
#include "ui/decomposition/scatter_raster.h"
#include "ui/plots/plot.h"

#include <stop_token>

namespace oodscope {

/// The base score against a pooled score's linear fit of it, for the id images and the chosen outlier set.
class PoolFitPlot : public Plot {
public:
    using Dots = std::map<SetId, std::shared_ptr<const std::vector<ScatterRequest::Dot>>>;

    /// `inspect` is told of an image whose dot is clicked.
    PoolFitPlot(SharedState& state, std::function<void(ImageRef)> inspect);
    ~PoolFitPlot() override { stop_.request_stop(); }

    using Plot::invalidate;
    std::size_t dotCount() const;

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint /*direction*/, Qt::KeyboardModifiers /*modifiers*/) override {}
    QString savedCaption() const override { return modelName(); }

private:
    struct Pool {
        std::size_t score = 0;
        std::uint64_t scale = 0;
        std::optional<SetId> partner; ///< None while there is nothing to fit.

        bool operator==(const Pool&) const = default;
    };

    /// Fitting is slow, so a new size or theme only draws the same dots again.
    void fitIfChanged();
    ScatterRequest request() const;
    void showRaster(ScatterRaster raster);

    Pool pool_;
    Dots dots_;
    ScatterRaster raster_;
    std::stop_source stop_;
    LatestJob<Dots> fitting_;
    LatestJob<ScatterRaster> drawing_;
    LatestJob<std::optional<ImageRef>> picking_;
};

/// The chosen score if it is pooled, and otherwise the first that is.
std::size_t pooledScoreToShow(const Snapshot& snapshot);

} // namespace oodscope
