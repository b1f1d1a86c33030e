#pragma once

#include "core/box_calibrator.h"
#include "core/box_inputs.h"
#include "core/reliability.h"

namespace oodscope {

/// Precision against confidence, over some boxes that are each right or wrong.
struct BoxReliability {
    std::size_t boxes = 0;
    double precision = 0;
    double meanConfidence = 0;
    double dEce = 0;
    double noiseFloor = 0; ///< The D-ECE that a perfectly calibrated detector would be expected to show.
    std::vector<ReliabilityBin> bins;
    std::vector<std::optional<Estimate>> precisions; ///< For each bin; none for an empty one.
};

struct BoxCounts {
    std::size_t kept = 0; ///< Those in crowds and those with no labels too.
    std::size_t matched = 0;
    std::size_t mistaken = 0;
    std::size_t missed = 0;

    std::optional<double> recall() const {
        const auto objects = static_cast<double>(matched + missed);
        return objects > 0 ? std::optional(static_cast<double>(matched) / objects) : std::nullopt;
    }
};

/// At one score and IoU.
struct BoxFigures {
    BoxCounts counts;
    std::optional<BoxReliability> own;        ///< None with no matched or false box.
    std::optional<BoxReliability> calibrated; ///< The same boxes, under the chosen calibrator.

    const std::optional<BoxReliability>& latest() const { return calibrated ? calibrated : own; }
};

struct ClassBoxFigures : BoxFigures {
    std::int32_t classIndex = 0;
};

/// One way to give the boxes a confidence. Intervals come from resampling the images.
struct BoxMethod {
    std::string id;
    std::string title;
    /// On the boxes that the baseline keeps; for another detector, on its counterparts of those.
    std::size_t boxes = 0;
    std::optional<Estimate> dEce;
    double noiseFloor = 0;
    std::optional<Estimate> change; ///< Of D-ECE, from the baseline's on those same boxes.
    /// On the boxes whose new confidence reaches the same cut, as a program that knew no better would keep.
    std::size_t ownBoxes = 0;
    std::optional<double> ownDEce;
    std::optional<Estimate> averagePrecision;
    double averagePrecision50 = 0;
    std::map<std::int32_t, double> classPrecisions; ///< The AP of each class that has an object.

    std::optional<double> precisionOf(std::int32_t classIndex) const {
        return classPrecisions.contains(classIndex) ? std::optional(classPrecisions.at(classIndex))
                                                    : std::nullopt;
    }
};

struct BoxComparison {
    std::vector<BoxMethod> methods; ///< The baseline first. Empty with no labelled image.

    std::vector<std::string> notes;
};

struct SetBoxFindings {
    std::optional<SetId> set; ///< None for all the images of a results file's annotations.
    std::string name;
    std::size_t images = 0;
    std::size_t labelledImages = 0;
    std::size_t imagesWithNoBox = 0;
    BoxFigures figures;
    std::vector<ClassBoxFigures> classes;
    BoxComparison comparison;
    std::vector<std::string> notes;
};

struct BoxFindings {
    std::shared_ptr<const BoxInputs> inputs;
    std::optional<BoxCalibrator> calibrator; ///< Fitted on all the id images, as it is exported.
    std::vector<SetBoxFindings> sets;

    const SetBoxFindings* find(SetId set) const {
        const auto found = std::ranges::find(sets, std::optional(set), &SetBoxFindings::set);
        return found == sets.end() ? nullptr : &*found;
    }
};

} // namespace oodscope
