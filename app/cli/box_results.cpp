#include "app/cli/box_results.h"

#include "app/cli/box_tables.h"
#include "app/cli/waiting.h"
#include "core/error.h"
#include "pipeline/boxes/box_export.h"
#include "pipeline/workspace.h"

#include <iostream>

namespace oodscope {

void reportResults(Session& session, Session* second, const ScoreCommand& command) {
    const std::set<std::string> usable{"model",      "--labels",     "--id",       "--audit",     "--json",
                                       "--boxes",    "--save",       "--moved-to", "--box-score", "--box-iou",
                                       "--box-bins", "--calibrator", "--device",   "--no-cache"};
    for (const std::string& flag : command.flags) {
        if (!usable.contains(flag) && !flag.starts_with("--against")) {
            throw InputError(flag +
                             " needs a model. A results file has boxes, but no scores for whole images.");
        }
    }
    session.chooseBoxSettings(command.results.boxes);
    const SnapshotPtr snapshot = settled(session);
    if (!snapshot->boxes->labels) {
        throw InputError("Give the COCO annotations that these results refer to, with --labels.");
    }
    SnapshotPtr against;
    if (second != nullptr) {
        second->mirrorSets(snapshot);
        against = finish(*second, [](const Snapshot&) {});
        if (!against->boxes || (against->model && snapshot->sets.empty())) {
            throw InputError("--against takes other results, or a detector together with the images.");
        }
    }
    const BoxFindings findings = boxFindingsOn(snapshot, against);
    printBoxes(std::cout, findings);
    std::cout.flush();
    const OutputFiles& files = command.results.files;
    if (!files.json.empty()) {
        exportBoxFindings(*snapshot, findings, files.json);
    }
    if (!files.boxes.empty()) {
        exportBoxes(snapshot, files.boxes);
    }
    if (!files.workspace.empty()) {
        Workspace(files.workspace, Workspace::Mode::OpenOrCreate).takeOver(*snapshot->setup);
    }
}

} // namespace oodscope
