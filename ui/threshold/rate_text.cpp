#include "ui/threshold/rate_text.h"

#include "ui/common/wording.h"

namespace oodscope {

QString boundsText(Estimate share) {
    return fixedText(100 * share.low, 1) + "–" + fixedText(100 * share.high, 1);
}

QString rateText(Estimate share) {
    return percentText(share.value) + " (" + boundsText(share) + ")";
}

} // namespace oodscope
