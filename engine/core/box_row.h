#pragma once

#include "core/box.h"
#include "core/outputs.h"

#include <cmath>

namespace oodscope {

inline double probabilityOf(double logOdds) {
    return 1 / (1 + std::exp(-logOdds));
}

/// Reads ImageOutputs::boxes: the picture's width and height, then a column for each value, with the boxes in
/// order of falling confidence. Confidences are stored as log-odds, which never saturate.
class BoxRow {
public:
    /// Every decoder layer but the last has a column of log-odds after these.
    enum Column : std::uint8_t {
        LogOdds,
        CentreX,
        CentreY,
        Width,
        Height,
        Class,
        Uncertainty,
        Modulated,
        Layers
    };
    static_assert(Layers == BoxLayout::valuesBeforeLayers + 1);
    /// So that topLogOdds() needs no layout.
    static constexpr std::size_t fewestBoxes = 3;

    BoxRow(std::span<const float> values, const BoxLayout& layout) : values_(values), layout_(layout) {}

    static std::span<const float> topLogOdds(std::span<const float> values) {
        return values.subspan(BoxLayout::leadingValues, fewestBoxes);
    }

    PixelSize picture() const { return {static_cast<int>(values_[0]), static_cast<int>(values_[1])}; }
    std::span<const float> column(std::size_t which) const {
        return values_.subspan(BoxLayout::leadingValues + which * layout_.count, layout_.count);
    }

    FoundBox at(std::size_t box) const {
        const double width = column(Width)[box];
        const double height = column(Height)[box];
        const Box unit{column(CentreX)[box] - width / 2, column(CentreY)[box] - height / 2, width, height};
        return {unit.scaled(values_[0], values_[1]), static_cast<std::int32_t>(column(Class)[box]),
                probabilityOf(column(LogOdds)[box])};
    }

    double logOddsAt(std::size_t box, std::size_t layer) const {
        return column(layer + 1 == layout_.layers ? std::size_t{LogOdds} : Layers + layer)[box];
    }
    /// These two need several layers. Cal-DETR's u is the variance of the class's logit over them.
    double uncertainty(std::size_t box) const { return column(Uncertainty)[box]; }
    double modulatedScore(std::size_t box) const { return probabilityOf(column(Modulated)[box]); }

private:
    std::span<const float> values_;
    BoxLayout layout_;
};

} // namespace oodscope
