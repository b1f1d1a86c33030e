#pragma once

#include "core/finding.h"
#include "core/map_point.h"
#include "core/snapshot.h"

#include <limits>
#include <map>

namespace oodscope {

inline constexpr std::int32_t noGroup = -1;

/// A value for each image of a set. They mean something only where it is scored; a check that was not made
/// leaves NaN.
struct SetAudit {
    std::vector<FindingSet> findings; ///< All but Foreign, which follows the threshold.
    std::vector<std::int32_t> group;  ///< Into Audit::groups, or noGroup.
    std::vector<std::uint32_t> node;  ///< Shared by copies. Into Audit::map.
    std::vector<PixelSize> size;
    std::vector<float> edgeWidth;
    std::vector<float> isolation;
    std::vector<double> labelQuality; ///< The probability that the label is right, in the plain reading.
    std::vector<std::int32_t> suggested;

    bool areLabelsChecked = false;
    std::string labelNote;                         ///< Why they are not, or a caution.
    std::pair<double, double> expectedLabelErrors; ///< In the cautious reading, and in the plain one.
    std::vector<std::pair<std::string, std::size_t>> thinClasses; ///< With their different images.
    std::size_t unmeasured = 0; ///< Files that changed or went after they were scored.
};

struct DuplicateGroup {
    std::vector<ImageRef> images; ///< The best first: the likeliest label, then the most pixels and bytes.
    bool isExact = false;         ///< Pixel for pixel.
};

struct AuditParts;

/// What the checks found in the finished sets of a snapshot. Immutable.
struct Audit {
    std::string basis; ///< It holds for any snapshot with the same.
    std::map<SetId, SetAudit> sets;
    std::vector<DuplicateGroup> groups;
    std::string isolationNote; ///< Why no image could be found isolated, if so.
    std::shared_ptr<const std::vector<MapPoint>>
        map;                                 ///< Null unless it was asked for, and there are features.
    std::shared_ptr<const AuditParts> parts; ///< What a later audit may reuse.
};

} // namespace oodscope
