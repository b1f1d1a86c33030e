#pragma once

#include "core/box_settings.h"
#include "core/device_choice.h"
#include "core/snapshot.h"
#include "pipeline/derived_sets.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace oodscope {

struct ModelRequest {
    std::filesystem::path path;
    PreprocessingChoices preprocessing; ///< Wins over the model's own settings.
    std::filesystem::path classesFile;  ///< Optional; wins over the model's own names.
    DeviceChoice device;
    bool useCache = true;
    /// Optional: outputs are taken from the finished shards in it, before the cache or the model.
    std::filesystem::path shardFolder;
    /// With no trial, or one of another model or preprocessing, a new one is made before any image is scored.
    Precision precision;
};

enum class DemoModel : std::uint8_t { DeConf, Plain, Proser, Evidential };

/// One model and its sets, scored on worker threads. The window and the command line both drive this.
/// Every call returns at once and may come from any thread. Requests take effect in order, and one that
/// cannot be met adds to Snapshot::refusals and changes nothing else.
class Session {
public:
    /// `onChange` is called on a worker thread after each new snapshot, about ten times a second at most
    /// while scoring. It is not called once the destructor has returned.
    explicit Session(std::function<void()> onChange = {});
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Replaces the model and keeps the sets. Supersedes a model that is still loading. A COCO results
    /// file may stand in for it: see Snapshot::boxes.
    void openModel(ModelRequest request);
    /// Opens the present model again with its request edited: other preprocessing, classes, device or
    /// precision.
    void reviseModel(std::function<void(ModelRequest&)> edit);
    /// Opens one of the demo's models. Unless the demo's sets are already there, they replace all others.
    /// They leave again when any other model is opened, or any other set gets the id role.
    void openDemo(std::span<const std::byte> archive, DemoModel model);

    void addSet(std::filesystem::path folder, Role role);
    /// One set of just these image files.
    void addFiles(std::vector<std::filesystem::path> files, Role role);
    /// Its rows label the images of all sets, now and later, in place of sub-folders; Snapshot::labelFile is
    /// its path. An empty path goes back to sub-folders. Either way, an accepted mapping is forgotten.
    void openLabels(std::filesystem::path file);
    /// Snapshot::labelOffer, if it still stands. It holds until another model, class list or label file
    /// comes.
    void acceptLabelOffer(LabelOffer offer);
    void setRole(SetId set, Role role);
    void removeSet(SetId set);
    void splitSet(FitSplit split);
    void holdOut(HoldOut choice);
    /// It needs a model, whose input size it takes; shuffled patches also need an id set.
    void addStandIn(StandIn kind);
    /// Makes its sets those of another session, with the same ids, so that two models meet the same images.
    /// Sets that it already shares keep their results. It takes the label file too.
    void mirrorSets(SnapshotPtr source);
    /// Replaces all that is open by what a workspace holds. Whatever cannot be opened is refused, and stays
    /// in Snapshot::setup; a missing set or model takes its place again when it is added from elsewhere.
    void restore(std::shared_ptr<const Setup> setup, std::span<const std::byte> demoArchive);
    void forgetMissingSets();

    /// Drops the model and all sets.
    void clear();

    /// Takes the model as a feature extractor, and the sets' labels as the classes: see
    /// Snapshot::isHeadFitted. The heads are fitted once all images are scored, and again whenever the sets
    /// or labels change. It holds until another model is opened.
    void chooseHead(bool fitted);

    /// It becomes the active score once it is ready. Only a perturbing score runs the model again.
    void chooseScore(std::string id);
    /// Has these scores worked out too, and kept up, in place of those asked for before. Unavailable ones
    /// are passed over for as long as they are so.
    void requestScores(std::vector<std::string> ids);
    void chooseScoreSettings(ScoreSettings settings);
    void chooseTemperature(Temperature temperature);
    /// Takes the rule's preprocessing, class names, score, settings, statistics and temperature. It is
    /// refused unless the open model is the rule's. It stays in force until null is given, or another model,
    /// score or setting is chosen.
    /// `file` is where a workspace will look for it.
    void applyRule(std::shared_ptr<const DecisionRule> rule, std::filesystem::path file = {});
    void chooseBins(int bins);
    void chooseBoxSettings(BoxSettings settings);

    /// Holds scoring until resume().
    void pause();
    /// Stops loading, scanning and scoring, and keeps what is done. resume(), a new model or a new set goes
    /// on.
    void cancel();
    void resume();

    /// Never null.
    SnapshotPtr snapshot() const;
    /// Blocks until every earlier request is handled and nothing is being scored or worked out. Not for an
    /// interface thread.
    SnapshotPtr wait();

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

} // namespace oodscope
