#pragma once

#include "pipeline/check/candidates.h"
#include "pipeline/check/preprocessing_check.h"

namespace oodscope {

/// Finds which preprocessing gets the most of some labelled images right.
class LabelContest {
public:
    LabelContest(const PreprocessingTrial& trial, const SetView& set, std::vector<std::uint32_t> images,
                 const Preprocessing& first, std::stop_token stop);

    std::size_t images() const { return images_.size(); }
    /// By the preprocessing that leads.
    std::size_t rightAnswers() const { return leader_.right.size(); }
    bool isLeaderSkilled() const { return isSkilled(leader_); }
    /// The best of those that beat the leader by more than chance allows, which then leads.
    std::optional<Candidate> challenge(const std::vector<Candidate>& candidates);

private:
    using Images = std::vector<std::uint32_t>; ///< Sorted.

    struct Answers {
        Images right;
        double rightByChance = 0; ///< Were the same predictions dealt out at random.
    };

    bool isSkilled(const Answers& answers) const;
    Answers answersOn(const Images& images, Executor& executor, const Preprocessing& preprocessing) const;
    /// None unless it beats the leader.
    std::optional<Answers> winningAnswersOf(const Preprocessing& challenger) const;

    const PreprocessingTrial& trial_;
    const SetView& set_;
    std::stop_token stop_;
    Images images_;
    Answers leader_;
};

} // namespace oodscope
