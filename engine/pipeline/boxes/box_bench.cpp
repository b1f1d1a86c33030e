#include "pipeline/boxes/box_bench.h"

#include "core/error.h"
#include "pipeline/boxes/box_labelling.h"

namespace oodscope {

std::shared_ptr<const BoxInputs> BoxBench::inputsFor(const Snapshot& snapshot, const ClassList& classes) {
    if (!results && !(snapshot.model && snapshot.model->layout.isDetector())) {
        basis_ = {};
        return inputs_ = nullptr;
    }
    Basis basis{annotations, results, results ? results->path.stem().string() : snapshot.model->name, classes,
                results ? 0 : snapshot.model->layout.boxes.classes};
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id || set.role == Role::Audit) {
            basis.labelledSets[set.id] = set.images;
        }
    }
    if (!inputs_ || basis != basis_) {
        CategoryMatch match = results ? matchCategories(annotations.get(), *results)
                                      : matchCategories(annotations.get(), classes, basis.classCount);
        BoxInputs inputs{basis.name, std::move(match.classNames), results};
        if (annotations) {
            BoxLabels labels{annotations, std::move(match.classOfCategory), {}, std::move(match.notes)};
            for (const auto& [id, list] : basis.labelledSets) {
                labels.sets[id] = findAnnotated(*annotations, *list);
            }
            inputs.labels = std::make_shared<const BoxLabels>(std::move(labels));
        }
        inputs_ = std::make_shared<const BoxInputs>(std::move(inputs));
        basis_ = std::move(basis);
    }
    if (inputs_->settings != settings) {
        BoxInputs inputs = *inputs_;
        inputs.settings = settings;
        inputs_ = std::make_shared<const BoxInputs>(std::move(inputs));
    }
    return inputs_;
}

void checkBoxSettings(const BoxSettings& settings) {
    if (!(settings.leastScore >= 0 && settings.leastScore <= 1)) {
        throw InputError("The least score of a box must be from 0 to 1.");
    }
    if (!(settings.leastIou >= 0.01 && settings.leastIou <= 1)) {
        throw InputError("The IoU of a match must be from 0.01 to 1.");
    }
    if (settings.bins < 1 || settings.bins > Snapshot::mostBins) {
        throw InputError("The number of bins must be from 1 to " + std::to_string(Snapshot::mostBins) + ".");
    }
}

} // namespace oodscope
