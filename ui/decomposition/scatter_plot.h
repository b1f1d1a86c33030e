#pragma once

#include "ui/common/latest_job.h"
#include "ui/decomposition/scatter_raster.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// A dot for each image, at the h of its predicted class and its g.
class ScatterPlot : public Plot {
public:
    explicit ScatterPlot(SharedState& state);

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString savedCaption() const override { return modelName(); }

private:
    ScatterRequest request() const;
    void showRaster(ScatterRaster raster);
    void pick(const QRectF& box);

    ScatterRaster raster_;
    std::optional<QRectF> brush_;
    LatestJob<ScatterRaster> drawing_;
    LatestJob<std::optional<ImageRef>> picking_;
};

} // namespace oodscope
