#pragma once

#include "core/content_id.h"
#include "core/decision_rule.h"
#include "core/figures.h"
#include "core/image_list.h"
#include "core/model_info.h"
#include "core/role.h"
#include "core/score_column.h"
#include "core/score_info.h"
#include "core/score_settings.h"
#include "core/temperature.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace oodscope {

/// Names a set for as long as its session lasts, and is never used again.
enum class SetId : std::uint32_t {};

struct ImageRef {
    SetId set{};
    std::uint32_t index = 0; ///< Into the set's ImageList and columns.

    auto operator<=>(const ImageRef&) const = default;
};

enum class ImageState : std::uint8_t { Waiting, Scored, Failed };

/// A value for each image of a set. All but `state` mean something only where the image is Scored.
struct SetColumns {
    std::vector<ImageState> state;
    std::vector<std::int32_t> predicted; ///< noLabel, with the next four NaN, for a model with no classifier.
    std::vector<double> confidence;      ///< At Snapshot::temperature.
    std::vector<double> entropy;         ///< In nats.
    std::vector<double> h;               ///< Of the predicted class. NaN, like g, with Decomposition::None.
    std::vector<double> g;
    /// In the order of Snapshot::scores; empty for one that is not ready.
    std::vector<ScoreColumn> scores;
    std::vector<ContentId> content;
    std::vector<RowLocation> location;
};

inline constexpr std::int32_t noLabel = -1;

/// found = scored + failed + skipped + waiting.
struct SetCounts {
    std::size_t found = 0;
    std::size_t scored = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;
    std::size_t waiting = 0;

    SetCounts& operator+=(const SetCounts& other) {
        for (const auto count : {&SetCounts::found, &SetCounts::scored, &SetCounts::failed,
                                 &SetCounts::skipped, &SetCounts::waiting}) {
            this->*count += other.*count;
        }
        return *this;
    }
};

enum class SetOrigin : std::uint8_t {
    Folder,
    Part,    ///< Some of a folder's images, or files that were given one by one.
    StandIn, ///< Generated outliers.
};

struct SetView {
    SetId id{};
    std::string name; ///< Unique in the session.
    Role role = Role::Audit;
    SetOrigin origin = SetOrigin::Folder;
    SetCounts counts;
    std::shared_ptr<const ImageList> images;   ///< Never null.
    std::shared_ptr<const SetColumns> columns; ///< Never null; all Waiting while there is no model.
    std::vector<std::int32_t> classOfFolder;   ///< For each of images->folders: a class, or noLabel.
    /// For each image, where a label file speaks of the set: then its folders are not labels. Otherwise null.
    std::shared_ptr<const std::vector<std::int32_t>> fileLabels;
    std::shared_ptr<const std::vector<Problem>> failures;    ///< Never null. Skipped files are in `images`.
    std::shared_ptr<const std::vector<double>> sortedScores; ///< The active score, ascending. Never null.
    /// The model's own, with no temperature. With labelled, scored images; outliers have no labels.
    std::optional<Calibration> calibration;
    std::optional<Detection> detection; ///< For an ood set, against the ID images, by the active score.
    std::vector<std::string> notes;     ///< Sentences on what was assumed, or looks wrong.

    std::int32_t labelOf(std::size_t index) const {
        if (fileLabels) {
            return (*fileLabels)[index];
        }
        const std::int32_t folder = images->folderOf[index];
        return folder == ImageList::noFolder ? noLabel : classOfFolder[static_cast<std::size_t>(folder)];
    }
    bool isScored(std::size_t index) const { return columns->state[index] == ImageState::Scored; }
};

/// Analysing is the work on scores that are not ready, once the model has seen the images.
enum class Activity : std::uint8_t { Idle, LoadingModel, Scanning, Scoring, Analysing, Paused, Cancelled };

struct Progress {
    Activity activity = Activity::Idle;
    std::string
        subject; ///< The model being loaded, the folder being scanned, or the scores being worked out.
    double analysed = 0;  ///< While Analysing: the share of that work that is done.
    std::size_t done = 0; ///< Images scored or failed, over all sets.
    std::size_t total = 0;
    std::size_t fromCache = 0;  ///< How many of `done` did not need the model.
    double imagesPerSecond = 0; ///< 0 until it is known.
    double secondsScoring = 0;  ///< Spent by the present model, pauses left out.
    std::optional<double> secondsLeft;
};

/// Which class each label of a set seems to stand for, when their names or order are not the model's.
struct LabelOffer {
    SetId set{};
    std::vector<std::pair<std::string, std::int32_t>> classOfLabel;
    double accuracy = 0; ///< On that set, were it accepted.
};

/// A request that could not be met. What the session held before it is unchanged.
struct Refusal {
    std::string message;
    bool causedByInput = true; ///< False for a fault of ours or of the machine.
};

struct BoxInputs;
struct Runnable;
struct Setup;

/// Everything that a session knows at one moment. Immutable, so any thread may keep and read it.
/// Images are scored in a shuffled order, so the figures of an unfinished set come from a fair sample.
struct Snapshot {
    static constexpr int mostBins = 100;

    Progress progress;
    std::optional<ModelInfo> model;
    /// With a model: lets a query run it on pixels of its own, while the session goes on scoring.
    std::shared_ptr<const Runnable> runnable;
    std::shared_ptr<const std::vector<std::string>> classNames; ///< One for each class; null with no model.
    /// The classes are the labels of the sets, and the logits come from heads that were cross-validated on
    /// them. Otherwise both are the model's.
    bool isHeadFitted = false;
    std::shared_ptr<const Setup> setup; ///< What a workspace stores to get here again.
    /// With a detector, or a file of a detector's results in place of a model. Otherwise null.
    std::shared_ptr<const BoxInputs> boxes;
    std::optional<LabelOffer> labelOffer;
    std::string labelFile;         ///< The path of the one in use, if any.
    std::vector<ScoreInfo> scores; ///< Always the whole registry; `auto` is first.
    /// Always ready. It is `auto` while the chosen score is being worked out, or is unavailable.
    std::size_t activeScore = 0;
    std::size_t chosenScore = 0;
    ScoreSettings scoreSettings;
    Temperature temperature;
    /// The threshold file in force, if any: the chosen score takes its settings and statistics from there.
    std::shared_ptr<const DecisionRule> rule;
    int bins = 15;
    std::vector<SetView> sets;
    /// The active score over all id sets together, ascending, with copies of an image once. Never null.
    std::shared_ptr<const std::vector<double>> idScores = std::make_shared<const std::vector<double>>();
    std::vector<OutputChunk> outputs; ///< What SetColumns::location points into.
    std::vector<Refusal> refusals;    ///< Only ever grows.
    /// Changes whenever anything but `progress` and `refusals` does.
    std::uint64_t revision = 0;

    bool has(Role role) const { return std::ranges::find(sets, role, &SetView::role) != sets.end(); }

    /// Fit sets get no verdict, so views leave them out unless there is nothing else.
    bool showsByDefault(const SetView& set) const {
        return set.role != Role::Fit ||
               std::ranges::all_of(sets, [](const SetView& any) { return any.role == Role::Fit; });
    }

    /// Of a scored image.
    ImageOutputs outputsOf(const SetView& set, std::size_t index) const {
        return model->layout.split(rowAt(outputs, set.columns->location[index], model->layout));
    }

    const SetView* find(SetId id) const {
        const auto found = std::ranges::find(sets, id, &SetView::id);
        return found == sets.end() ? nullptr : &*found;
    }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace oodscope
