#pragma once

#include "core/snapshot.h"
#include "metrics/calibration.h"
#include "pipeline/labels/label_offer.h"
#include "pipeline/labels/label_rows.h"
#include "pipeline/labels/labels.h"
#include "pipeline/work/kept_results.h"
#include "pipeline/work/output_store.h"

#include <utility>

namespace oodscope {

/// The Direct scores that a set has columns for.
struct DirectScores {
    const ScoreSettings& settings;
    std::vector<std::size_t> whole;     ///< Only the fresh images lack them.
    std::vector<std::size_t> restarted; ///< All do.
};

/// One set's columns and figures, kept up as its images come in.
class SetResults {
public:
    /// Takes the view's id, name, role, origin and images.
    explicit SetResults(const SetView& identity);

    /// Forgets all results, to make room for those of another model.
    void restart();
    /// Its values follow with the next readOutputs(), like all that the other calls change of them.
    void record(std::uint32_t index, RowLocation location, ContentId content);
    void fail(std::uint32_t index, std::string reason);
    /// Takes over the outputs of the images that it has in common with the set that it is a part of.
    void inherit(const SetResults& whole);

    void setRole(Role role) { view_.role = role; }
    /// They take the place of its sub-folders, if there are any. With a model, call setLabels() next.
    void setListedLabels(ListedLabels labels);
    bool isLabelledByFile() const { return !listed_.names.empty(); }
    GivenLabels givenLabels() const;
    /// For a finished set. It is worked out once for its labels and model.
    const std::optional<LabelOffer>& offer(std::size_t classCount);
    /// Changes whenever its view's fileLabels do.
    std::uint64_t fileLabelsVersion() const { return fileLabelsVersion_; }
    void setLabels(LabelClasses labels, int bins);
    void setTemperature(double temperature);

    /// The images recorded since the last call.
    std::vector<std::uint32_t> takeFreshImages() { return std::exchange(fresh_, {}); }
    /// Brings the predictions, the calibration and the Direct scores up to date, with one softmax an image.
    void readOutputs(std::span<const std::uint32_t> fresh, const DirectScores& scores,
                     const OutputStore& outputs, const std::optional<KeptResults>& kept);
    /// For writing; NaN where there is no value yet.
    std::vector<double>& scoreColumn(std::size_t score);
    void dropScoreColumn(std::size_t score);

    /// Its counts, names and list are always current; the rest is as of the last publish().
    const SetView& view() const { return view_; }
    const SetColumns& columns() const { return columns_; }
    bool isWaiting(std::size_t index) const { return columns_.state[index] == ImageState::Waiting; }
    /// Shares again whatever has not changed. `scale` is the active score's.
    const SetView& publish(std::size_t activeScore, std::uint64_t scale);

private:
    /// What one pass over some images works out.
    struct Reading {
        bool predictions = false;
        bool confidence = false;
        bool tally = false;
        std::vector<std::size_t> scores;

        bool isWanted() const { return predictions || confidence || tally || !scores.empty(); }
    };

    /// Takes out of the reading what the cache has.
    void recall(Reading& reading, const KeptResults::OfSet& keys, const ScoreSettings& settings);
    void read(std::span<const std::uint32_t> images, const Reading& reading, const ScoreSettings& settings,
              const OutputStore& outputs);
    void showLabels();
    void sortScores(std::size_t activeScore, std::uint64_t scale);
    std::vector<std::string> notes() const;

    SetView view_;
    SetColumns columns_;
    std::vector<Problem> failures_;
    ListedLabels listed_;
    LabelClasses classes_;
    bool areLabelsNew_ = true; ///< Since the last setLabels().
    std::uint64_t fileLabelsVersion_ = 0;
    std::optional<LabelOffer> offer_;
    bool isOfferKnown_ = false;
    int bins_ = 0;
    double temperature_ = 1;
    std::optional<CalibrationTally> tally_;
    std::vector<std::uint32_t> fresh_;
    std::vector<std::uint32_t> unsorted_;      ///< Images that are not yet in view_.sortedScores.
    std::optional<std::uint64_t> sortedScale_; ///< Of view_.sortedScores.
    std::size_t classCount_ = 0;
    bool isConfidenceStale_ = false;
    bool isTallyStale_ = false;
    bool columnsChanged_ = true;
    bool tallyChanged_ = false;
};

} // namespace oodscope
