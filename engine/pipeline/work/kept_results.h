#pragma once

#include "core/digest.h"
#include "core/snapshot.h"

#include <string_view>

namespace oodscope {

struct Analysis;

/// A set's names and labels, with its columns as they are now.
struct SetAtHand {
    const SetView& view;
    const SetColumns& columns;
};

/// The keys under which the cache holds what a large job has worked out of its outputs, so that reopening it
/// reads none of them. Each covers the scored images of a whole set, so a set that changes starts afresh.
class KeptResults {
public:
    /// None without the cache, and for a job so small that working its results out again is as quick.
    static std::optional<KeptResults> of(const ModelInfo& model, bool useCache,
                                         const std::filesystem::path& shardFolder, std::size_t images);

    /// Of the set's ContentIds, with zero for an image that failed. The other keys are made from those.
    Digest keyOfContents(const ImageList& list) const;

    class OfSet {
    public:
        Digest column(std::string_view name) const;
        Digest confidence(double temperature) const;
        /// Also for a Fitted score while it falls back on a Direct one.
        Digest directScore(std::size_t score, const ScoreSettings& settings) const;
        Digest fittedScore(Digest fit) const;
        Digest calibration(const SetView& labelled, int bins) const;

    private:
        friend KeptResults;
        OfSet(Digest key, bool isDecomposed) : key_(key), isDecomposed_(isDecomposed) {}

        Digest key_;
        bool isDecomposed_;
    };
    OfSet keysOf(const SetColumns& columns) const;

    Digest keyOfFit(std::size_t score, const ScoreSettings& settings, std::span<const SetAtHand> sets,
                    Role reference) const;
    /// A Fitted score's statistics with its column for each set; none unless all are there.
    std::optional<Analysis> recallFit(std::size_t score, const ScoreSettings& settings,
                                      const ModelInfo& model, std::span<const SetAtHand> sets,
                                      Role reference) const;

    /// Adds what the cache lacks of a snapshot in which no image waits. It is slow.
    void keep(const Snapshot& snapshot, Role reference) const;

private:
    KeptResults(Digest run, bool isDecomposed) : run_(run), isDecomposed_(isDecomposed) {}

    Digest run_;
    bool isDecomposed_;
};

/// The columns that depend on nothing but an image's outputs, by their names in keys.
inline constexpr std::array<std::pair<std::string_view, std::vector<double> SetColumns::*>, 3> plainColumns{
    {{"entropy", &SetColumns::entropy}, {"h", &SetColumns::h}, {"g", &SetColumns::g}}};

} // namespace oodscope
