#pragma once

#include "audit/points.h"
#include "core/digest.h"
#include "core/image_measures.h"
#include "core/job_control.h"
#include "core/snapshot.h"

namespace oodscope {

/// The scored images of all sets, measured, and gathered into nodes: an image with all its copies.
struct Corpus {
    std::string basis;
    std::vector<ImageRef> images;               ///< Set after set.
    std::vector<const ImageMeasures*> measures; ///< Null for a file that has changed or gone.
    std::vector<std::uint32_t> nodeOf;
    /// Each node's first image. Nodes lie in the order of their contents, which is as good as shuffled.
    std::vector<std::uint32_t> firstOfNode;
    std::vector<std::shared_ptr<const void>> owners; ///< Of the measures.

    std::size_t nodes() const { return firstOfNode.size(); }
    /// Of each node. The snapshot must outlive them.
    Points featuresIn(const Snapshot& snapshot) const;
};

/// Names the scored images of a finished snapshot.
std::string corpusBasisOf(const Snapshot& snapshot);

/// It decodes the images whose measures are not in the cache.
Corpus corpusOf(const Snapshot& snapshot, const JobControl& control);

bool usesCache(const Snapshot& snapshot);

} // namespace oodscope
