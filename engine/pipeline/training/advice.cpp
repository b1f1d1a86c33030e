#include "pipeline/training.h"

namespace oodscope {

std::string_view summaryOf(HeadKind head) {
    constexpr std::array<std::string_view, headNames.size()> summaries{
        "An ordinary classifier: the baseline for the others.",
        "Generalized ODIN with h as an inner product.",
        "Generalized ODIN with h as a cosine. It gains most on outliers far from the data.",
        "Generalized ODIN with h as minus a squared distance.",
        "Learns a class “unknown”, from dummy classifiers and from mixtures of two classes.",
        "Learns evidence for each class, and from that an uncertainty.",
        "Fine-tunes a DETR detector, with losses that aim at calibrated boxes."};
    return summaries.at(static_cast<std::size_t>(head));
}

std::string_view cautionAbout(HeadKind head, Origin origin) {
    if (isDeConf(head) && origin == Origin::Model) {
        return "A DeConf head gains most when trained from scratch. Put on a model that is well trained "
               "already, it may find outliers no better than max softmax.";
    }
    if (head == HeadKind::DeConfI || head == HeadKind::DeConfE) {
        return "In the manual's trial, this head's h found unknown classes far worse than max softmax did. "
               "Try DeConf-C first.";
    }
    if (head == HeadKind::CalDetr) {
        return "In the manual's trial on 40 images, this left DETR a little worse calibrated, where Platt's "
               "calibrator mended it with no training.";
    }
    if (head == HeadKind::Evidential) {
        return "In the manual's trial, the uncertainty found unknown classes no better than max softmax did, "
               "and the model was poorly calibrated.";
    }
    return {};
}

} // namespace oodscope
