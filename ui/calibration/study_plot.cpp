#include "ui/calibration/study_plot.h"

#include "ui/common/wording.h"
#include "ui/plots/reliability_diagram.h"

namespace oodscope {

template <typename Base>
StudyPlot<Base>::StudyPlot(SharedState& state, const QString& objectName, const QString& name,
                           const QString& instructions)
    : Base(state, objectName, name, instructions), picking_([this, &state](Pick found) {
          pick_ = std::move(found);
          ImageFilter filter = state.filterWithoutPick();
          filter.set = study_->request.set;
          filter.picked = pick_;
          state.setFilter(filter);
      }) {}

template <typename Base>
void StudyPlot<Base>::showStudy(StudyPtr study) {
    if (!study || !study_ || !hasSameParts(study->request, study_->request)) {
        picking_.abandon();
        part_.reset();
    }
    study_ = std::move(study);
    this->invalidate();
}

template <typename Base>
QString StudyPlot<Base>::savedCaption() const {
    return !study_ ? QString()
                   : QString("%1 · %2 · %3")
                         .arg(this->modelName(), shown(study_->set().name),
                              countText(study_->before->figures.count, "labelled image"));
}

template <typename Base>
void StudyPlot<Base>::pick(QPoint part, const QString& title,
                           std::function<std::vector<ImageRef>(const ShownStudy&)> find) {
    if (pickedPart() == part) {
        return;
    }
    part_ = part;
    pick_.reset();
    picking_.supersede([study = study_, title = title.toStdString(), find = std::move(find)] {
        return std::make_shared<const PickedImages>(title, find(*study));
    });
    this->redrawMarks();
}

template <typename Base>
std::optional<QPoint> StudyPlot<Base>::pickedPart() const {
    return !pick_ || pick_ == this->state().filter().picked ? part_ : std::nullopt;
}

template class StudyPlot<Plot>;
template class StudyPlot<ReliabilityDiagram>;

} // namespace oodscope
