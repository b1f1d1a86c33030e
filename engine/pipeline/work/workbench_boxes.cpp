// The requests to a Workbench that concern a detector's boxes.
#include "core/box_calibrator.h"
#include "formats/coco/coco_file.h"
#include "pipeline/work/workbench.h"

namespace oodscope {

void Workbench::openResults(const std::filesystem::path& file, const std::stop_token& stop) {
    auto results = std::make_shared<const CocoResults>(readCocoResults(file, stop));
    dropRun();
    removeDemoSets();
    for (SetResults& set : sets_) {
        set.restart();
    }
    boxes_.results = std::move(results);
    missing_.run.reset();
    missing_.resultsFile.clear();
    wantsHead_ = false;
    choices_.chosen = 0;
    relabel();
}

void Workbench::chooseBoxSettings(const BoxSettings& settings) {
    checkBoxSettings(settings);
    const BoxSettings before = std::exchange(boxes_.settings, settings);
    if (choices_.rule && choices_.rule->boxes &&
        (before.leastScore != settings.leastScore || before.calibrator != settings.calibrator)) {
        choices_.rule.reset();
    }
    changed_ = true;
}

void Workbench::describeBoxes() {
    state_.boxes = boxes_.inputsFor(state_, run_ ? classes() : ClassList());
    if (state_.model && !state_.boxes && boxes_.annotations) {
        state_.model->notes.push_back(boxes_.annotations->path.filename().string() +
                                      " holds boxes, which only a detector can use.");
    }
}

} // namespace oodscope
