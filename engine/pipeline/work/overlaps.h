#pragma once

#include "core/set_overlap.h"

#include <map>

namespace oodscope {

/// The same image under two roles flatters or spoils every figure, so each set says what it shares.
class Overlaps {
public:
    void addNotes(std::vector<SetView>& sets);
    /// None while either is unfinished.
    std::optional<SetOverlap> between(const SetView& set, const SetView& other);

private:
    struct Contents {
        std::size_t scored = 0;
        ContentId first{}; ///< It changes with the preprocessing.
        std::vector<ContentId> sorted;
    };

    const std::vector<ContentId>& contentsOf(const SetView& set);

    std::map<SetId, Contents> contents_; ///< Of finished sets, so that each is sorted once.
};

} // namespace oodscope
