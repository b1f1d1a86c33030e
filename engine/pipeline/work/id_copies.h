#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// A copy of an ID image adds no evidence, so a cut that counted it would promise too much.
class IdCopies {
public:
    /// Takes the copies out of the snapshot's idScores once the id sets are scored, and says so in their
    /// notes.
    void leaveOut(Snapshot& snapshot);

private:
    using Basis = std::vector<std::tuple<SetId, std::size_t, ContentId>>;

    Basis basis_;
    std::vector<ImageRef> copies_; ///< All but the first of each image.
};

} // namespace oodscope
