#pragma once

#include "pipeline/boxes/box_bench.h"
#include "pipeline/work/demo_folder.h"
#include "pipeline/work/id_copies.h"
#include "pipeline/work/result_keeper.h"
#include "pipeline/work/score_board.h"

#include <functional>

namespace oodscope {

/// What a session holds, and what each request does to it. Only the session's worker thread touches it.
/// A request that throws has changed nothing.
class Workbench {
public:
    /// `announce` is called before a slow step, so that it can be shown. `wake` is called from a scoring
    /// thread when advance() should be called soon.
    Workbench(std::function<void()> announce, std::function<void()> wake);
    ~Workbench();
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;

    void openModel(ModelRequest request, const std::stop_token& stop);
    void reviseModel(const std::function<void(ModelRequest&)>& edit, const std::stop_token& stop);
    void openDemo(std::span<const std::byte> archive, DemoModel model, const std::stop_token& stop);
    void addSet(const std::filesystem::path& folder, Role role, const std::stop_token& stop);
    void addFiles(const std::vector<std::filesystem::path>& files, Role role, const std::stop_token& stop);
    void openLabels(const std::filesystem::path& file);
    void acceptLabelOffer(const LabelOffer& offer);
    void setRole(SetId id, Role role);
    void removeSet(SetId id);
    void splitSet(const FitSplit& split);
    void holdOut(const HoldOut& choice);
    void addStandIn(StandIn kind, const std::stop_token& stop);
    void mirrorSets(const Snapshot& source);
    void restore(const Setup& stored, std::span<const std::byte> demo, const std::stop_token& stop);
    void forgetMissingSets();
    void clear();
    void chooseHead(bool fitted);
    void chooseScore(const std::string& id);
    void requestScores(const std::vector<std::string>& ids);
    void chooseScoreSettings(const ScoreSettings& settings);
    void chooseTemperature(Temperature temperature);
    void applyRule(const std::shared_ptr<const DecisionRule>& rule, const std::filesystem::path& file,
                   const std::stop_token& stop);
    void chooseBins(int bins);
    void chooseBoxSettings(const BoxSettings& settings);
    /// Paused or Cancelled holds scoring back; none lets it go on.
    void hold(std::optional<Activity> reason);

    /// Runs a request, and turns what it throws into a refusal.
    void attempt(const std::function<void(Workbench&)>& request);
    /// Does a short slice of the work.
    void advance(const std::stop_token& stop);
    bool isWorking() const {
        return isScoring() ||
               (!held_ && board_ &&
                (board_->hasWork() || awaitsHead() || awaitsTrial() || setAwaitingCheck() != nullptr));
    }
    bool isReadingCache() const { return isScoring() && run_->isReadingCache(); }

    Snapshot snapshot();

private:
    void beginSlowStep(Activity activity, const std::filesystem::path& subject);
    bool isScoring() const;
    void runModel();
    /// Null unless a guessed preprocessing has yet to be checked on the best set for it.
    const SetView* setAwaitingCheck() const;
    void checkGuess(const SetView& set, const std::stop_token& stop);
    void takeGuessAsChecked();
    /// Whether a lesser precision has yet to be held against the sets as they are now.
    bool awaitsTrial() const;
    void tryPrecision(const std::stop_token& stop);

    std::string basisOfHead() const;
    bool awaitsHead() const;
    void workOnHead();
    void startFittingHead();
    void changeHead(std::unique_ptr<FittedHead> head);
    void dropOutdatedHead();

    Setup setup() const;
    RunSetup setupOfRun() const;
    void startOtherWork();
    void restoreModel(const RunSetup& run, const std::stop_token& stop);
    void restoreSet(const SetSetup& stored, const std::stop_token& stop);
    void restoreChoices(const Setup& stored, const std::stop_token& stop);
    bool findMissingSetsIn(const std::filesystem::path& folder, const std::stop_token& stop);

    void unpackDemo(std::span<const std::byte> archive);
    void makeStandIn(StandIn kind, const std::stop_token& stop);
    void remakeStandIns();
    void replaceRun(std::unique_ptr<Run> run);
    void dropRun();
    void openResults(const std::filesystem::path& file, const std::stop_token& stop);
    void describeBoxes();
    void halt();
    void removeDemoSets();
    bool isDemoSet(const SetView& set) const;
    void refreshScores();
    void choicesChanged();
    /// Before a choice that has every image read again, which for a million takes seconds.
    void announceRereading(const std::string& subject);
    ClassList classes() const;
    void mirrorLabels(const Snapshot& source);
    void mapLabels(LabelMapping mapping);
    void relabel();
    void startAfterCancel();
    Progress progress() const;

    std::function<void()> announce_;
    std::function<void()> wake_;
    std::optional<DemoFolder> demo_;
    SetCollection sets_;
    std::unique_ptr<Run> run_;
    BoxBench boxes_;
    ScoreChoices choices_;
    std::uint64_t scales_ = 0;
    std::optional<ScoreBoard> board_; ///< With a run.
    std::optional<Activity> held_;
    std::optional<Progress> slowStep_;
    IdCopies idCopies_;
    std::map<SetId, StandIn> standIns_; ///< Those made here, and not mirrored.
    std::string checkedOn_;
    std::optional<std::string> triedOn_;
    std::string classNote_;
    LabelMapping labelMapping_;
    std::filesystem::path ruleFile_;
    bool wantsHead_ = false;
    std::string whyNoHead_;
    std::string headBasis_; ///< Of the head, or of the job that fits it.
    std::unique_ptr<BackgroundJob<FittedHead>> headJob_;
    /// What a workspace named and could not be opened. It stays in the setup, so that saving loses nothing.
    Setup missing_{.identity = std::make_shared<char>()};
    std::optional<Setup> restoring_;
    ResultKeeper keeper_;
    bool isRereadingAnnounced_ = false;
    Snapshot state_;
    bool changed_ = true; ///< Since the last snapshot, progress aside.
};

} // namespace oodscope
