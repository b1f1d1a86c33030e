// The requests to a Workbench that bring single files and labels.
#include "core/error.h"
#include "core/text.h"
#include "formats/coco/coco_file.h"
#include "pipeline/work/workbench.h"

namespace oodscope {

namespace fs = std::filesystem;

void Workbench::addFiles(const std::vector<fs::path>& files, Role role, const std::stop_token& stop) {
    throwIfStopped(stop);
    beginSlowStep(Activity::Scanning, "the files");
    setRole(sets_.addFiles(files, role, stop), role);
    startAfterCancel();
}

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
        labels = LabelFile{fs::canonical(fs::absolute(file).parent_path()) / file.filename(),
                           fs::last_write_time(file), std::move(rows)};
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

} // namespace oodscope
