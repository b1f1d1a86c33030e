#pragma once

#include "core/box_study.h"
#include "metrics/box_reliability.h"

namespace oodscope {

/// The kept boxes that calibrators are fitted on, in folds by image: those of the id sets, or else the
/// table's own. No calibrator is then measured on an image that it has seen, nor on a corrupted copy of one.
class BoxReference {
public:
    using Calibrators = std::vector<std::shared_ptr<const BoxCalibrator>>;

    BoxReference(const BoxTables& tables, const BoxTable& table, const BoxSettings& settings);

    /// Why no calibrator can be fitted; empty when one can. The rest needs that.
    std::string obstacle() const;
    /// On which boxes, in a sentence.
    std::string account() const;

    BoxCalibrator fitOnAll(CalibratorKind kind) const;
    /// For each image of the table.
    Calibrators crossFit(CalibratorKind kind) const;

private:
    static constexpr std::uint32_t folds = 10;

    std::vector<JudgedBox> boxes_;           ///< Each has its fold in place of its image.
    std::vector<std::uint32_t> foldOfImage_; ///< For the table's; `folds` for one that is no reference image.
    std::string names_;
};

} // namespace oodscope
