// Where the labels and class names of a Workbench come from, and how they are kept true to its sets.
#include "core/box_calibrator.h"
#include "core/error.h"
#include "core/file_paths.h"
#include "core/text.h"
#include "formats/coco/coco_file.h"
#include "pipeline/work/workbench.h"

namespace oodscope {

namespace fs = std::filesystem;

void Workbench::openLabels(const fs::path& file) {
    std::optional<LabelFile> labels;
    std::shared_ptr<const CocoAnnotations> annotations;
    if (!file.empty()) {
        beginSlowStep(Activity::Scanning, file);
    }
    if (asciiLower(file.extension().string()) == ".json" || cocoKindOf(file) != CocoKind::None) {
        annotations = std::make_shared<const CocoAnnotations>(readCocoAnnotations(file));
    } else if (!file.empty()) {
        std::vector<LabelRow> rows = readLabelFile(file);
        labels = LabelFile{anchored(file), fs::last_write_time(file), std::move(rows)};
    }
    missing_.labelFile.clear();
    state_.labelFile = labels ? labels->path.string() : annotations ? annotations->path.string() : "";
    boxes_.annotations = std::move(annotations);
    sets_.useLabelFile(std::move(labels));
    mapLabels({});
}

void Workbench::mirrorLabels(const Snapshot& source) {
    const std::optional<LabelFile>& own = sets_.labelFile();
    const fs::file_time_type* read = own                  ? &own->written
                                     : boxes_.annotations ? &boxes_.annotations->written
                                                          : nullptr;
    std::error_code gone;
    if (source.labelFile != state_.labelFile ||
        (read != nullptr && fs::last_write_time(state_.labelFile, gone) != *read && !gone)) {
        openLabels(source.labelFile);
    }
}

void Workbench::acceptLabelOffer(const LabelOffer& offer) {
    const std::optional<LabelOffer> standing = snapshot().labelOffer;
    if (!standing || standing->classOfLabel != offer.classOfLabel) {
        throw InputError("The model or the labels have changed since that mapping was offered.");
    }
    LabelMapping mapping(offer.classOfLabel.begin(), offer.classOfLabel.end());
    mapping.insert(labelMapping_.begin(), labelMapping_.end());
    mapLabels(std::move(mapping));
}

void Workbench::mapLabels(LabelMapping mapping) {
    labelMapping_ = std::move(mapping);
    relabel();
}

void Workbench::relabel() {
    changed_ = true;
    sets_.matchLabelFile();
    dropOutdatedHead();
    if (!run_) {
        state_.classNames.reset();
        classNote_.clear();
        return;
    }
    const FittedHead* head = run_->head();
    Labelling labelling = head != nullptr
                              ? Labelling{head->plan.classes, head->plan.labels, {}}
                              : matchLabels(run_->info().layout.isDetector() ? ClassList() : classes(),
                                            run_->info().layout.classes, sets_.labelNames(), labelMapping_);
    state_.classNames = std::make_shared<const std::vector<std::string>>(std::move(labelling.classNames));
    classNote_ = std::move(labelling.note);
    auto labels = labelling.sets.begin();
    for (SetResults& set : sets_) {
        set.setLabels(std::move(*labels++), state_.bins);
        set.setTemperature(state_.temperature.value);
    }
}

// The model's own list has aliases too, so it stays when the rule only repeats it.
ClassList Workbench::classes() const {
    const ClassList& own = run_->classes();
    if (!choices_.rule) {
        return own;
    }
    const std::vector<std::string>& ruled =
        choices_.rule->boxes ? choices_.rule->boxes->classes : choices_.rule->classes;
    if (ruled.size() != run_->info().layout.namedClasses()) {
        return own;
    }
    ClassList named;
    bool areNumbers = true;
    for (const std::string& name : ruled) {
        areNumbers &= name == std::to_string(named.size());
        named.push_back({.shown = name});
    }
    return areNumbers || matchLabels(own, named.size(), {}, {}).classNames == ruled ? own : named;
}

} // namespace oodscope
