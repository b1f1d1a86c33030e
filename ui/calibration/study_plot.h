#pragma once

#include "ui/calibration/study_runner.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// A plot of a calibration study, whose parts lead to their images.
template <typename Base>
class StudyPlot : public Base {
public:
    /// Null empties the plot.
    void showStudy(StudyPtr study);

protected:
    StudyPlot(SharedState& state, const QString& objectName, const QString& name,
              const QString& instructions);

    /// Whether a part holds the same images under both.
    virtual bool hasSameParts(const StudyRequest& one, const StudyRequest& other) const = 0;
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::PointingHandCursor; }
    QString savedCaption() const override;

    const StudyPtr& study() const { return study_; }
    /// Filters the images to those that `find` gives, which runs off the interface thread.
    void pick(QPoint part, const QString& title,
              std::function<std::vector<ImageRef>(const ShownStudy&)> find);
    /// None once the filter is another.
    std::optional<QPoint> pickedPart() const;

private:
    using Pick = std::shared_ptr<const PickedImages>;

    StudyPtr study_;
    LatestJob<Pick> picking_;
    std::optional<QPoint> part_;
    Pick pick_; ///< Null while it is being found.
};

} // namespace oodscope
