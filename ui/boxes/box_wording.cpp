#include "ui/boxes/box_wording.h"

#include "ui/common/wording.h"
#include "ui/state/hints.h"

namespace oodscope {
namespace {

struct OutcomeLook {
    const char* sign;
    const char* title;
    const char* explanation;
    QRgb colour; ///< Bright, since it lies on a photo in either theme, and apart for colour-blind eyes.
    Qt::PenStyle line;
};

/// In the order of BoxOutcome.
constexpr std::array<OutcomeLook, 5> looks{{
    {"✓", "Matched", "The best box for an object of its class, at the chosen IoU.", 0x21c997, Qt::SolidLine},
    {"✕", "False", "No free object of its class overlaps it enough.", 0xff6b4a, Qt::SolidLine},
    {"○", "Missed", "An object in the annotations that no kept box matches.", 0xffd23f, Qt::DashLine},
    {"≈", "In a crowd", "It lies in a region of many objects, where no box is right or wrong.", 0xb9bec9,
     Qt::DotLine},
    {"·", "Unlabelled", "The annotations do not speak of its image or its class.", 0x66b8ff, Qt::SolidLine},
}};

const OutcomeLook& lookOf(BoxOutcome outcome) {
    return looks.at(static_cast<std::size_t>(outcome));
}

} // namespace

QString boxCountText(std::size_t count) {
    return countText(count) + (count == 1 ? " box" : " boxes");
}

QString outcomeText(BoxOutcome outcome) {
    return QString(lookOf(outcome).sign) + ' ' + lookOf(outcome).title;
}

QString outcomeExplanation(BoxOutcome outcome) {
    return lookOf(outcome).explanation;
}

QPen outcomePen(BoxOutcome outcome, double width) {
    return {QColor(lookOf(outcome).colour), width, lookOf(outcome).line, Qt::FlatCap, Qt::MiterJoin};
}

QString shortVerdict(const BoxEntry& entry) {
    return QString(lookOf(entry.outcome).sign) + ' ' +
           (entry.outcome == BoxOutcome::Missed ? "missed"
            : entry.confidence < 0.995          ? fixedText(entry.confidence, 2)
                                                : fixedText(std::min(entry.confidence, 0.999), 3));
}

QString classNameOf(const BoxStudy& study, const BoxEntry& entry) {
    return shown(study.inputs().classNames[entry.classIndex]);
}

QString hintForBoxes(const Snapshot& snapshot) {
    if (!snapshot.boxes || !snapshot.boxes->results) {
        return hintForScores(snapshot);
    }
    return snapshot.boxes->labels
               ? QString()
               : "Drop the COCO annotations that these results refer to. A folder of their images "
                 "then shows the boxes on the photos.";
}

} // namespace oodscope
