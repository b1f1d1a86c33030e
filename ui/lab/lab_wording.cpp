#include "ui/lab/lab_wording.h"

#include "ui/common/wording.h"
#include "ui/theme/theme.h"

namespace oodscope {

QColor modelColour(std::size_t model) {
    // None of the sets' colours, and legible on light and dark.
    constexpr QRgb violet = 0x8f63e0;
    return model == 0 ? colours().accent : QColor(violet);
}

QString chanceText(double probability) {
    constexpr double least = 0.0001;
    if (probability < least || probability > 1 - least) {
        return probability < least ? "<" + percentText(least, 2) : ">" + percentText(1 - least, 2);
    }
    return percentText(probability, probability < 0.001 || probability > 0.999 ? 2 : 1);
}

QString answerText(const Snapshot& snapshot, const LabReading& reading) {
    return reading.answersUnknown ? "unknown" : classText(snapshot, reading.top().classIndex);
}

QString corruptionText(CorruptionKind kind) {
    const QString name = shown(nameOf(kind)).replace('_', ' ').replace("jpeg", "JPEG");
    return name.left(1).toUpper() + name.mid(1);
}

} // namespace oodscope
