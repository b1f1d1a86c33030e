// How a Workbench tells what it holds, and gets there again.
#include "core/error.h"
#include "core/file_paths.h"
#include "pipeline/stored_cut.h"
#include "pipeline/threshold_file.h"
#include "pipeline/work/relocation.h"
#include "pipeline/work/workbench.h"
#include "score/registry.h"

#include <format>

namespace oodscope {

namespace fs = std::filesystem;

RunSetup Workbench::setupOfRun() const {
    const ModelRequest& request = run_->request();
    const ModelInfo& model = run_->ownInfo();
    RunSetup run{.model = anchored(request.path),
                 .hash = model.hash,
                 .isDemo = demo_ && demo_->holds(request.path),
                 .preprocessing = request.preprocessing,
                 .classesFile = anchored(request.classesFile),
                 .device = request.device,
                 .useCache = request.useCache,
                 .wantsHead = wantsHead_,
                 .shardFolder = request.shardFolder,
                 .precision = request.precision};
    if (run_->guess() && !model.preprocessingCheck.empty()) {
        run.checked = {model.preprocessing, model.preprocessingOrigin == PreprocessingOrigin::Checked,
                       model.preprocessingCheck};
    }
    return run;
}

Setup Workbench::setup() const {
    Setup now = missing_;
    now.writtenLabels.clear();
    now.sets.clear();
    for (const SetResults& set : sets_) {
        now.sets.push_back(sets_.setupOf(set.view()));
        now.sets.back().isDemo = isDemoSet(set.view());
        if (set.view().fileLabels) {
            const auto [names, nameOfImage, classOfName] = set.givenLabels();
            now.writtenLabels[set.view().id] = WrittenLabels{{names.begin(), names.end()},
                                                             {nameOfImage.begin(), nameOfImage.end()},
                                                             {classOfName.begin(), classOfName.end()}};
        }
    }
    if (restoring_) {
        Setup stored = *restoring_;
        stored.writtenLabels = std::move(now.writtenLabels);
        return stored;
    }
    now.sets.insert(now.sets.end(), missing_.sets.begin(), missing_.sets.end());
    now.missingSets = missing_.sets.size();
    if (!state_.labelFile.empty()) {
        now.labelFile = state_.labelFile;
    }
    // Without its model, what was chosen for it stays as it was stored.
    if (run_) {
        now.run = setupOfRun();
        now.labelMapping = labelMapping_;
        now.score = scoreRegistry()[choices_.chosen]->id;
        now.temperature = state_.temperature;
    }
    if (choices_.rule) {
        now.thresholdFile = anchored(ruleFile_);
    }
    now.settings = choices_.settings;
    now.bins = state_.bins;
    now.boxes = boxes_.settings;
    if (boxes_.results) {
        now.resultsFile = boxes_.results->path;
    }
    now.whyNoHead = whyNoHead_;
    return now;
}

void Workbench::startOtherWork() {
    missing_ = {.identity = std::make_shared<char>()};
    sets_.forgetHomes();
    wantsHead_ = false;
    whyNoHead_.clear();
}

void Workbench::restore(const Setup& stored, std::span<const std::byte> demo, const std::stop_token& stop) {
    const bool isPaused = held_ == Activity::Paused && !run_;
    clear();
    held_ = isPaused ? std::optional(Activity::Paused) : std::nullopt;
    // Whatever is not reached, even after a cancel, stays part of the setup.
    restoring_ = missing_ = stored;
    attempt([&](Workbench&) {
        if ((stored.run && stored.run->isDemo) || std::ranges::any_of(stored.sets, &SetSetup::isDemo)) {
            unpackDemo(demo);
        }
        chooseBins(stored.bins);
        chooseBoxSettings(stored.boxes);
        chooseScoreSettings(stored.settings);
    });
    if (stored.run) {
        attempt([&](Workbench&) { restoreModel(*stored.run, stop); });
    }
    if (!stored.resultsFile.empty()) {
        attempt([&](Workbench&) { openResults(stored.resultsFile, stop); });
    }
    for (const SetSetup& set : stored.sets) {
        attempt([&](Workbench&) { restoreSet(set, stop); });
    }
    attempt([&](Workbench&) { openLabels(stored.labelFile); });
    if (run_) {
        attempt([&](Workbench&) { restoreChoices(stored, stop); });
    }
    restoring_.reset();
    if (run_ && run_->info().hash == stored.run->hash && std::holds_alternative<FixedCut>(stored.goal) &&
        stored.thresholdFile.empty() && !hasSameScale(stored, setup(), run_->info().layout)) {
        run_->addNote("The images that its score is fitted on have changed since the workspace was saved, so "
                      "the fixed threshold has been reset.");
    }
    relabel();
}

void Workbench::restoreModel(const RunSetup& run, const std::stop_token& stop) {
    const fs::path model = run.isDemo ? demo_->model({}).replace_filename(run.model.filename()) : run.model;
    throwIfStopped(stop);
    beginSlowStep(Activity::LoadingModel, model);
    auto opened = std::make_unique<Run>(ModelRequest{.path = model,
                                                     .preprocessing = run.preprocessing,
                                                     .classesFile = run.classesFile,
                                                     .device = run.device,
                                                     .useCache = run.useCache && !run.isDemo,
                                                     .shardFolder = run.shardFolder,
                                                     .precision = run.precision},
                                        stop);
    if (run.checked && opened->guess() && opened->info().hash == run.hash) {
        if (run.checked->preprocessing != opened->info().preprocessing) {
            opened = opened->reopenedWith(run.checked->preprocessing, stop);
        }
        opened->noteCheck({run.checked->preprocessing, run.checked->isBorneOut, run.checked->account});
    }
    replaceRun(std::move(opened));
}

void Workbench::restoreSet(const SetSetup& stored, const std::stop_token& stop) {
    throwIfStopped(stop);
    SetSetup set = stored;
    if (set.isDemo) {
        set.root = demo_->model({}).parent_path() / set.root.parent_path().filename() / set.root.filename();
    }
    beginSlowStep(Activity::Scanning, set.root);
    try {
        if (set.source != SetSetup::Source::StandIn) {
            sets_.restore(set, stop);
        } else if (const auto* kind = std::ranges::find_if(
                       standInNames,
                       [&](std::string_view name) { return set.name.find(name) != std::string::npos; });
                   kind != standInNames.end()) {
            addStandIn(static_cast<StandIn>(kind - standInNames.begin()), stop);
        }
    } catch (const InputError& error) {
        throw InputError(std::format(
            "The set {} was not found. {} If it has moved, add its folder: it keeps its role and its marks.",
            set.name, error.what()));
    }
    std::erase_if(missing_.sets, [&](const SetSetup& other) { return other.images == stored.images; });
}

void Workbench::restoreChoices(const Setup& stored, const std::stop_token& stop) {
    wantsHead_ = stored.run->wantsHead;
    choices_.chosen = indexOfScore(stored.score);
    if (run_->info().hash != stored.run->hash) {
        run_->addNote("It has changed since the workspace was saved, so what was tuned for it has been "
                      "reset: a fixed threshold, the temperature and a mapping of labels.");
        return;
    }
    state_.temperature = stored.temperature;
    LabelMapping mapping = stored.labelMapping;
    std::erase_if(mapping, [&](const auto& entry) {
        return entry.second >= static_cast<std::int32_t>(run_->info().layout.classes);
    });
    mapLabels(std::move(mapping));
    if (stored.run->checked) {
        takeGuessAsChecked();
    }
    if (!stored.thresholdFile.empty()) {
        applyRule(readThreshold(stored.thresholdFile), stored.thresholdFile, stop);
    }
}

bool Workbench::findMissingSetsIn(const fs::path& folder, const std::stop_token& stop) {
    bool found = false;
    for (SetSetup set : std::vector(missing_.sets)) {
        if (set.source != SetSetup::Source::StandIn && isFolderOf(folder, set)) {
            halt();
            set.root = folder;
            restoreSet(set, stop);
            relabel();
            found = true;
        }
    }
    return found;
}

void Workbench::forgetMissingSets() {
    missing_.sets.clear();
    changed_ = true;
}

} // namespace oodscope
