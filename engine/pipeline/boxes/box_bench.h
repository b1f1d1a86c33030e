#pragma once

#include "core/box_inputs.h"
#include "core/class_list.h"

namespace oodscope {

/// What a session holds of boxes, beside its model.
class BoxBench {
public:
    std::shared_ptr<const CocoAnnotations> annotations;
    std::shared_ptr<const CocoResults> results;
    BoxSettings settings;

    /// Null with neither results nor a detector. It is the same object for as long as nothing has changed.
    std::shared_ptr<const BoxInputs> inputsFor(const Snapshot& snapshot, const ClassList& classes);

private:
    struct Basis {
        std::shared_ptr<const CocoAnnotations> annotations;
        std::shared_ptr<const CocoResults> results;
        std::string name;
        ClassList classes;
        std::size_t classCount = 0;
        std::map<SetId, std::shared_ptr<const ImageList>> labelledSets;

        bool operator==(const Basis&) const = default;
    };

    Basis basis_;
    std::shared_ptr<const BoxInputs> inputs_;
};

/// Throws an InputError that names the first number out of range.
void checkBoxSettings(const BoxSettings& settings);

} // namespace oodscope
