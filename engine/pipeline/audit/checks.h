#pragma once

#include "audit/neighbours.h"
#include "core/audit.h"
#include "pipeline/audit/corpus.h"

// The steps of an audit. Each fills in its part.
namespace oodscope {

/// First, since it makes the columns.
void checkPixels(Audit& audit, const Snapshot& snapshot, const Corpus& corpus);

/// `graph` is over the corpus's nodes, and empty for a model that gives no features.
void checkLabels(Audit& audit, const Snapshot& snapshot, const Corpus& corpus, const NeighbourGraph& graph,
                 const JobControl& control);

/// Last, since a copy with a likelier label comes first in its group.
void listCopies(Audit& audit, const Snapshot& snapshot, const Corpus& corpus);

} // namespace oodscope
