#include "ui/calibration/study_plot.h"

#include "ui/common/wording.h"

namespace oodscope {

StudyPlot::StudyPlot(SharedState& state, const QString& objectName, const QString& name,
                     const QString& instructions)
    : Plot(state, objectName, name, instructions), picking_([this, &state](Pick found) {
          pick_ = std::move(found);
          ImageFilter filter = state.filterWithoutPick();
          filter.set = study_->request.set;
          filter.picked = pick_;
          state.setFilter(filter);
      }) {}

void StudyPlot::showStudy(StudyPtr study) {
    if (!study || !study_ || !hasSameParts(study->request, study_->request)) {
        picking_.abandon();
        part_.reset();
    }
    study_ = std::move(study);
    invalidate();
}

QString StudyPlot::savedCaption() const {
    return !study_ ? QString()
                   : QString("%1 · %2 · %3")
                         .arg(modelName(), shown(study_->set().name),
                              countText(study_->before->figures.count, "labelled image"));
}

void StudyPlot::pick(QPoint part, const QString& title,
                     std::function<std::vector<ImageRef>(const ShownStudy&)> find) {
    if (pickedPart() == part) {
        return;
    }
    part_ = part;
    pick_.reset();
    picking_.supersede([study = study_, title = title.toStdString(), find = std::move(find)] {
        return std::make_shared<const PickedImages>(title, find(*study));
    });
    redrawMarks();
}

std::optional<QPoint> StudyPlot::pickedPart() const {
    return !pick_ || pick_ == state().filter().picked ? part_ : std::nullopt;
}

} // namespace oodscope
