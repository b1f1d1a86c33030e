#pragma once

#include "core/box_settings.h"
#include "core/device_choice.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <map>

namespace oodscope {

/// Where a guessed preprocessing ended up, so that it need not be checked again.
struct CheckedGuess {
    Preprocessing preprocessing;
    bool isBorneOut = false;
    std::string account;

    bool operator==(const CheckedGuess&) const = default;
};

struct RunSetup {
    std::filesystem::path model;
    std::string hash;
    bool isDemo = false;
    PreprocessingChoices preprocessing;
    std::optional<CheckedGuess> checked;
    std::filesystem::path classesFile;
    DeviceChoice device;
    bool useCache = true; ///< Not stored.
    bool wantsHead = false;
    std::filesystem::path shardFolder;
    Precision precision;

    bool operator==(const RunSetup&) const = default;
};

struct SetSetup {
    enum class Source : std::uint8_t {
        Folder,  ///< All that is in it, new files included.
        Part,    ///< Only the listed images of a folder.
        Files,   ///< The same, but the rest of the folder is never read.
        StandIn, ///< Its name says which kind.
    };

    std::string name;
    Role role = Role::Audit;
    Source source = Source::Folder;
    bool isDemo = false;
    bool ownsProblems = true;   ///< A Part that accounts for its folder's skipped and unreadable entries.
    std::filesystem::path root; ///< Where to look for it.
    std::shared_ptr<const ImageList> images; ///< As it was last seen. Never null.

    bool operator==(const SetSetup&) const = default;
};

/// A label file's own words for the images of one set.
struct WrittenLabels {
    std::vector<std::string> names;
    std::vector<std::int32_t> nameOfImage; ///< Into `names`, or noLabel.
    std::vector<std::int32_t> classOfName;

    bool operator==(const WrittenLabels&) const = default;
};

/// What was opened and chosen: all that it takes to get a session's results again.
struct Setup {
    /// Stands for one piece of work. Closing everything, or opening the demo in its place, starts another.
    std::shared_ptr<const void> identity;
    std::optional<RunSetup> run;
    std::filesystem::path resultsFile; ///< A detector's boxes, in place of a run.
    std::vector<SetSetup> sets;
    std::size_t missingSets = 0; ///< How many of the last `sets` could not be found.
    std::filesystem::path labelFile;
    std::map<std::string, std::int32_t> labelMapping;
    std::filesystem::path thresholdFile;
    std::string score = "auto";
    ScoreSettings settings;
    Temperature temperature;
    int bins = 15;
    BoxSettings boxes;
    ThresholdGoal goal; ///< A session has none, so whoever saves the setup fills it in.

    /// These two follow from the rest, and are not stored.
    std::map<SetId, WrittenLabels> writtenLabels;
    std::string whyNoHead; ///< Once fitting one has failed.

    bool operator==(const Setup&) const = default;
};

/// Snapshot::isHeadFitted follows once the heads are ready.
inline bool wantsHead(const Snapshot& snapshot) {
    return snapshot.setup && snapshot.setup->run && snapshot.setup->run->wantsHead;
}

} // namespace oodscope
