#include "app/cli/set_inputs.h"

#include "app/cli/table.h"
#include "app/cli/waiting.h"
#include "core/box_inputs.h"
#include "core/error.h"
#include "pipeline/paths.h"

#include <iostream>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

void addDataset(Session& session, const fs::path& root) {
    const Dataset dataset = datasetIn(root);
    if (dataset.parts.empty()) {
        throw InputError(
            "--dataset: " + root.string() +
            " has no sub-folders such as train, val and test. Give its images with --id or --audit.");
    }
    std::cerr << printable("Taking " + describe(dataset) +
                           ". The model must not have been trained on an id set.")
              << '\n';
    for (const auto& [folder, role] : dataset.parts) {
        session.addSet(folder, role);
    }
}

void checkAnnotationsMatch(const BoxInputs& boxes) {
    if (!boxes.labels) {
        throw InputError("--labels: a detector takes COCO annotations.");
    }
    const auto& sets = boxes.labels->sets;
    const auto hasNone = [](const auto& set) { return std::ranges::max(set.second.images) == noLabel; };
    if (!sets.empty() && std::ranges::all_of(sets, hasNone)) {
        throw InputError("--labels: " + sets.begin()->second.notes.front());
    }
    if (std::ranges::max(boxes.labels->classOfCategory) == noLabel) {
        throw InputError("--labels: " + boxes.labels->notes.front());
    }
}

void checkLabelsMatch(const Snapshot& snapshot) {
    if (snapshot.boxes) {
        checkAnnotationsMatch(*snapshot.boxes);
        return;
    }
    if (std::ranges::any_of(snapshot.sets, [](const SetView& set) { return set.fileLabels != nullptr; })) {
        return;
    }
    std::string message =
        "--labels: no row names an image outside the ood sets. A row's path must be the end of "
        "its image's path.";
    for (const std::string& note : snapshot.model->notes) {
        if (note.ends_with("only a detector can use.")) {
            message.assign("--labels: ").append(note);
        }
    }
    for (const SetView& set : snapshot.sets) {
        for (const std::string& note : set.notes) {
            message += note.starts_with("Rows of") ? " " + note : "";
        }
    }
    throw InputError(message);
}

} // namespace

void addPaths(Session& session, const std::vector<fs::path>& paths, Role role) {
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        std::error_code leftToSession;
        if (fs::is_regular_file(path, leftToSession) || kindOf(path) == PathKind::ImageFile) {
            files.push_back(path);
        } else {
            session.addSet(path, role);
        }
    }
    if (!files.empty()) {
        session.addFiles(std::move(files), role);
    }
}

void addSetsAndLabels(Session& session, const ScoreCommand& command) {
    const bool hasPaths =
        std::ranges::any_of(command.paths, [](const auto& given) { return !given.second.empty(); });
    if (!hasPaths && command.dataset.empty() && settled(session)->sets.empty() && settled(session)->model) {
        throw InputError("Give images with --id, --ood, --audit, --fit or --dataset.");
    }
    if (!command.dataset.empty()) {
        addDataset(session, command.dataset);
    }
    for (const auto& [role, paths] : command.paths) {
        for (const fs::path& path : paths) {
            if (const Dataset dataset = datasetIn(path); role != Role::Ood && !dataset.parts.empty()) {
                std::cerr << printable("Warning: " + path.string() +
                                       " looks like a whole dataset, and is taken as one " +
                                       std::string(nameOf(role)) + " set. With --dataset it would give " +
                                       describe(dataset) + ".")
                          << '\n';
            }
        }
        addPaths(session, paths, role);
    }
    if (!command.labels.empty()) {
        session.openLabels(command.labels);
        checkLabelsMatch(*settled(session));
    }
}

} // namespace oodscope
