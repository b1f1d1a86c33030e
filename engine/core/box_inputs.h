#pragma once

#include "core/box_settings.h"
#include "core/coco.h"
#include "core/snapshot.h"

#include <map>

namespace oodscope {

/// How COCO annotations bear on a detector's classes and on the sets.
struct BoxLabels {
    struct OfSet {
        std::vector<std::int32_t> images; ///< For each of the set's: one of the file's, or noLabel.
        std::vector<std::string> notes;
    };

    std::shared_ptr<const CocoAnnotations> file; ///< Never null.
    std::vector<std::int32_t> classOfCategory;   ///< Or noLabel.
    std::map<SetId, OfSet> sets;                 ///< The id and audit sets.
    std::vector<std::string> notes;
};

/// What a snapshot knows of boxes, beside a detector's outputs.
struct BoxInputs {
    std::string name; ///< The detector's, or that of the results file.
    std::vector<std::string> classNames;
    std::shared_ptr<const CocoResults> results; ///< Null with a model.
    std::shared_ptr<const BoxLabels> labels;    ///< May be null.
    BoxSettings settings;
};

} // namespace oodscope
