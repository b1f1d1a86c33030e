#include "app/cli/preparation.h"

#include "app/cli/waiting.h"
#include "core/error.h"
#include "core/file_paths.h"
#include "pipeline/audit_export.h"
#include "pipeline/boxes/box_export.h"
#include "pipeline/input_guard.h"
#include "pipeline/threshold.h"

#include <numeric>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

std::vector<SetId> idSetsOf(const Snapshot& snapshot) {
    std::vector<SetId> sets;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Id) {
            sets.push_back(set.id);
        }
    }
    return sets;
}

/// Takes what the set has out of `names`.
HoldOut takeFrom(const SetView& set, std::vector<std::string>& names) {
    HoldOut choice{.set = set.id};
    const ImageList& list = *set.images;
    std::erase_if(names, [&](const std::string& name) {
        if (std::ranges::find(list.folders, name) != list.folders.end()) {
            choice.folders.push_back(name);
            return true;
        }
        const auto image = std::ranges::find(list.paths, name);
        if (image != list.paths.end()) {
            choice.images.push_back(static_cast<std::uint32_t>(image - list.paths.begin()));
        }
        return image != list.paths.end();
    });
    return choice;
}

void holdOut(Session& session, std::vector<std::string> names) {
    // A shell's completion ends a folder's name with a slash.
    for (std::string& name : names) {
        name.erase(name.find_last_not_of('/') + 1);
    }
    for (const SetId id : idSetsOf(*settled(session))) {
        const SnapshotPtr snapshot = settled(session);
        if (const SetView* set = snapshot->find(id)) {
            if (HoldOut choice = takeFrom(*set, names); !choice.folders.empty() || !choice.images.empty()) {
                session.holdOut(std::move(choice));
            }
        }
    }
    if (!names.empty()) {
        throw InputError("--hold-out: no id set has a sub-folder or an image named " + names.front() + ".");
    }
}

bool hasLabelledId(const Snapshot& snapshot) {
    for (const SetView& set : snapshot.sets) {
        for (std::size_t index = 0; set.role == Role::Id && index < set.images->size(); ++index) {
            if (set.labelOf(index) != noLabel) {
                return true;
            }
        }
    }
    return false;
}

/// Whether a share can be kept depends only on the number of ID images, so made-up scores can tell.
void checkIdCount(Snapshot snapshot, const ThresholdGoal& goal) {
    std::vector<double> scores;
    for (const SetId set : idSetsOf(snapshot)) {
        scores.resize(scores.size() + snapshot.find(set)->images->size());
    }
    std::iota(scores.begin(), scores.end(), 0.0);
    snapshot.idScores = std::make_shared<const std::vector<double>>(std::move(scores));
    if (const CutChoice choice = chooseCut(snapshot, goal); !choice.cut) {
        throw InputError("There is no threshold to export. " + choice.remark);
    }
}

} // namespace

void checkFiles(const OutputFiles& outputs, std::initializer_list<fs::path> inputs) {
    const std::array<std::pair<std::string, fs::path>, 7> written{{{"--csv", outputs.csv},
                                                                   {"--json", outputs.json},
                                                                   {"--export-threshold", outputs.threshold},
                                                                   {"--report", outputs.report},
                                                                   {"--kept", outputs.kept},
                                                                   {"--boxes", outputs.boxes},
                                                                   {"--save", outputs.workspace}}};
    for (const auto& [flag, file] : written) {
        for (const auto& [otherFlag, other] : written) {
            if (flag != otherFlag && areOneFile(file, other)) {
                throw InputError(std::string(flag).append(" and ").append(otherFlag) +
                                 " name the same file.");
            }
        }
        for (const fs::path& input : inputs) {
            if (areOneFile(file, input) && flag != "--save") {
                throw InputError(flag + " would replace " + input.string() + ", which is an input.");
            }
        }
    }
}

void checkFilesAgainst(const Snapshot& snapshot, const OutputFiles& outputs) {
    for (const fs::path& file : {outputs.csv, outputs.json, outputs.report, outputs.kept}) {
        checkIsNoInput(snapshot, file);
    }
    checkThresholdTarget(snapshot, outputs.threshold);
    if (!outputs.boxes.empty()) {
        checkBoxesFile(snapshot, outputs.boxes);
    }
    if (!outputs.cleanCopy.empty()) {
        checkCleanCopyFolder(snapshot, outputs.cleanCopy);
    }
}

void deriveSets(Session& session, const Derivations& derivations) {
    holdOut(session, derivations.heldOut);
    if (derivations.fitShare) {
        const std::vector<SetId> sets = idSetsOf(*settled(session));
        if (sets.empty()) {
            throw InputError("--split divides the id sets. Give the folder with --id.");
        }
        for (const SetId set : sets) {
            session.splitSet({set, *derivations.fitShare, derivations.seed});
        }
    }
    for (const StandIn kind : derivations.standIns) {
        session.addStandIn(kind);
    }
}

void checkSetsSuffice(const Snapshot& snapshot, const ResultOptions& options) {
    const auto need = [](bool isAsked, bool isThere, const std::string& flag, const char* what) {
        if (isAsked && !isThere) {
            throw InputError(flag + " needs " + what);
        }
    };
    const char* labels =
        snapshot.model->layout.classes == 0
            ? (snapshot.boxes ? "a classifier. A detector's boxes have --calibrator."
                              : "a classifier, and this model gives only features.")
            : "labelled ID images. Give --id a folder with a sub-folder for each class, or give --labels.";
    const bool mayHaveLabels = hasLabelledId(snapshot) || options.acceptsMapping;
    const char* bothSides = "ID images and outliers. Give --id, and --ood, --hold-out or --stand-ins.";
    const bool hasBothSides = !idSetsOf(snapshot).empty() && snapshot.has(Role::Ood);
    need(options.temperature.isFitted, mayHaveLabels, "--temperature fit", labels);
    need(std::holds_alternative<CapError>(options.goal), mayHaveLabels, "--max-error", labels);
    need(std::holds_alternative<LeastCost>(options.goal), hasBothSides, "--outlier-rate", bothSides);
    need(options.boxes != BoxSettings(), snapshot.boxes != nullptr, "A setting for boxes", "a detector.");
    need(options.temperature.value != 1, !snapshot.boxes, "--temperature", labels);
    need(options.boxes.calibrator != CalibratorKind::None, snapshot.boxes && snapshot.boxes->labels,
         "--calibrator", "COCO annotations. Give --labels.");
    need(options.picksBest, hasBothSides, "--pick-best", bothSides);
    if (!options.files.threshold.empty() && isQuickToChoose(options.goal)) {
        checkIdCount(snapshot, options.goal);
    }
}

} // namespace oodscope
