#pragma once

#include "hub/hub_snapshot.h"
#include "model/files/load_model.h"
#include "pipeline/audit/fitted_head.h"
#include "pipeline/check/preprocessing_check.h"
#include "pipeline/session.h"
#include "pipeline/work/output_store.h"
#include "pipeline/work/set_collection.h"

#include "score/fitted_score.h"

#include <chrono>

namespace oodscope {

/// A model with its preprocessing, and the work of getting its outputs: from the cache first, then by running
/// it. Call halt() before any set is removed.
class Run {
public:
    /// Throws an InputError that says what is wrong with the request. In request(), a name on Hugging Face
    /// has given way to its file, so that a revised run has the same commit and needs no network.
    Run(
        ModelRequest request, const std::stop_token& stop,
        const DownloadProgress& progress = [](const std::string&) {});

    /// The same model at that precision, with no outputs yet.
    Run(const Run& other, Precision precision);

    const ModelRequest& request() const { return request_; }
    /// With a fitted head, info(), outputs(), lastLayer() and program() speak of the model under that head.
    const ModelInfo& info() const { return head_ ? head_->info : model_.info; }
    const ClassList& classes() const { return model_.classes; }
    const OutputStore& outputs() const { return head_ ? head_->outputs : outputs_; }
    /// Null when the logits are not linear in the features.
    std::shared_ptr<const Statistics> lastLayer() const { return head_ ? nullptr : lastLayer_; }
    std::shared_ptr<const TensorProgram> program() const { return head_ ? nullptr : runnable_->program; }
    const std::shared_ptr<const Runnable>& runnable() const { return runnable_; }
    const ModelInfo& ownInfo() const { return model_.info; }
    const FittedHead* head() const { return head_.get(); }
    /// Null goes back to the model's own. While it has one, no image may wait.
    void useHead(std::unique_ptr<FittedHead> head) { head_ = std::move(head); }
    void addNote(std::string note) { model_.info.notes.push_back(std::move(note)); }

    /// The first guess at the preprocessing; none when the user or the model states it.
    const std::optional<Preprocessing>& guess() const { return guess_; }
    /// It must not outlive this.
    PreprocessingTrial trial(const std::stop_token& stop) const;
    /// The same request and first guess, with what the images have shown in place of that guess.
    std::unique_ptr<Run> reopenedWith(const Preprocessing& preprocessing, const std::stop_token& stop) const;
    void noteCheck(const PreprocessingVerdict& verdict);

    /// Why it cannot have the precision of its request; empty when it can. Until that has had its trial too,
    /// it runs in fp32, and a note says why.
    std::string obstacleToPrecision() const { return obstacleTo(request_.precision.format, *runnable_); }
    void explainPrecision(const std::string& whyExact);

    /// Does a short slice of work on the sets' waiting images. `onEnd` is called, from another thread, when
    /// the model has nothing left to do. Throws what made the model fail.
    void advance(SetCollection& sets, const std::function<void()>& onEnd);
    /// Stops the model, and keeps what it has finished.
    void halt(SetCollection& sets);
    /// Whether advance() has more to do without waiting for the model.
    bool isReadingCache() const { return !unchecked_.empty() || !cached_.empty(); }
    std::optional<KeptResults> keptResults(const SetCollection& sets) const;

    /// Fills in the cache count and the timings.
    void report(Progress& progress) const;

private:
    using Clock = std::chrono::steady_clock;

    static std::string obstacleTo(NumberFormat format, const Runnable& runnable);
    std::shared_ptr<const Runnable> atPrecision(Runnable runnable);
    /// Records a set in one step, if the cache has its results. Then none of its rows is read.
    void recall(SetResults& set, const KeptResults& kept);
    void searchCache();
    void recordCached(SetCollection& sets);
    std::optional<RowLocation> formerRowOf(const WorkItem& item);
    void collect(SetCollection& sets);
    double secondsInJob() const;

    ModelRequest request_;
    LoadedModel model_;
    std::shared_ptr<const Statistics> lastLayer_;
    std::string precisionNote_;
    std::shared_ptr<const Runnable> runnable_; ///< Taken out of `model_`, so that snapshots can share it.
    OutputStore outputs_;
    std::unique_ptr<FittedHead> head_;
    std::vector<WorkItem> unchecked_; ///< Not yet looked for in the cache; the next is at the back.
    std::vector<std::pair<ImageRef, RowLocation>> cached_; ///< Not yet recorded; the next is at the back.
    std::vector<WorkItem> uncached_;
    std::optional<Preprocessing> guess_;
    std::size_t fromCache_ = 0;
    std::size_t computed_ = 0;
    double secondsInEarlierJobs_ = 0;
    Clock::time_point jobBegan_;
    std::optional<ScoringJob> job_; ///< Last, so that it stops before its executor goes.
};

} // namespace oodscope
