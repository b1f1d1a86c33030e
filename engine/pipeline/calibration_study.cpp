#include "pipeline/calibration_study.h"

#include "core/error.h"
#include "core/text.h"
#include "metrics/reliability_tally.h"

#include <cmath>
#include <functional>
#include <limits>

namespace oodscope {
namespace {

std::vector<std::uint32_t> labelledImages(const SetView& set) {
    std::vector<std::uint32_t> images;
    for (std::uint32_t index = 0; index < set.images->size(); ++index) {
        if (set.isScored(index) && set.labelOf(index) != noLabel) {
            images.push_back(index);
        }
    }
    return images;
}

ClassPair classesOf(const SetView& set, std::uint32_t index) {
    return {set.labelOf(index), set.columns->predicted[index]};
}

/// One set's labelled images, and what is asked of them.
struct Subject {
    const Snapshot& snapshot;
    const SetView& set;
    const StudyRequest& request;
    const std::stop_token& stop;
    std::vector<std::uint32_t> images = labelledImages(set);

    /// Null when some image has no temperature.
    std::shared_ptr<const MeasuredReliability>
    measure(const std::function<std::optional<double>(std::uint32_t)>& temperatureOf) const {
        ReliabilityTally tally(snapshot.model->layout.classes, request.bins);
        std::vector confidences(set.images->size(), std::numeric_limits<double>::quiet_NaN());
        for (const std::uint32_t index : images) {
            throwIfStopped(stop);
            const std::optional<double> temperature = temperatureOf(index);
            if (!temperature) {
                return nullptr;
            }
            confidences[index] =
                tally.add(snapshot.outputsOf(set, index).logits, *temperature, set.labelOf(index));
        }
        return std::make_shared<const MeasuredReliability>(*tally.result(request.binning),
                                                           std::move(confidences));
    }

    std::shared_ptr<const ConfusionMatrix> confusion() const {
        std::vector<ClassPair> pairs(images.size());
        std::ranges::transform(images, pairs.begin(), [&](auto index) { return classesOf(set, index); });
        return std::make_shared<const ConfusionMatrix>(
            countConfusions(std::move(pairs), snapshot.model->layout.classes));
    }
};

// Copies of id images in another set were fitted on as much as the id images were.
void measureAfter(const Subject& subject, CalibrationStudy& study) {
    const Temperature temperature = subject.request.temperature;
    const auto& contents = subject.set.columns->content;
    const auto wasFittedOn = [&](std::uint32_t index) { return study.fit->wasFittedOn(contents[index]); };
    study.isCrossFitted =
        temperature.isFitted && study.fit && std::ranges::any_of(subject.images, wasFittedOn);
    if (!study.isCrossFitted && temperature.value == 1) {
        study.after = study.before;
        return;
    }
    study.after = subject.measure([&](std::uint32_t index) {
        return study.isCrossFitted && wasFittedOn(index) ? study.fit->heldOutFor(contents[index])
                                                         : temperature.value;
    });
}

std::vector<std::string> notesOn(const CalibrationStudy& study, Role role) {
    std::vector<std::string> notes;
    const Temperature temperature = study.request.temperature;
    if (!study.after) {
        notes.emplace_back(
            "There are too few labelled id images to fit a temperature on some and measure it on "
            "others. Add more.");
    } else if (study.isCrossFitted) {
        notes.emplace_back("Cross-fitted: each image is measured at a temperature fitted on the other nine "
                           "tenths of the id images.");
    } else if (temperature.isFitted && study.fit) {
        notes.emplace_back("The temperature was fitted on the id images, and on none of these.");
    } else if (!temperature.isFitted && temperature.value != 1) {
        notes.emplace_back("Set by hand: if it was tuned on these images, the figures flatter it.");
    }
    if (temperature.isFitted && study.fit) {
        if (std::abs(study.fit->temperature.value / temperature.value - 1) > 1e-3) {
            notes.push_back("The present id images give another temperature, " +
                            exactText(std::round(study.fit->temperature.value * 1000) / 1000) +
                            (study.isCrossFitted ? ", and these figures are for that one" : "") +
                            ". Fit it again to use it.");
        } else if (!study.fit->warning.empty()) {
            notes.push_back(study.fit->warning);
        }
    }
    if (role == Role::Fit) {
        notes.emplace_back("These are training images, which flatter the model.");
    }
    return notes;
}

} // namespace

std::optional<CalibrationStudy> studyCalibration(const Snapshot& snapshot, const StudyRequest& request,
                                                 const std::stop_token& stop,
                                                 const CalibrationStudy* earlier) {
    const SetView* set = snapshot.find(request.set);
    if (set == nullptr || !snapshot.model) {
        return std::nullopt;
    }
    const Subject subject{snapshot, *set, request, stop};
    if (subject.images.empty()) {
        return std::nullopt;
    }
    CalibrationStudy study{.request = request, .revision = snapshot.revision};
    if (earlier != nullptr && earlier->revision == snapshot.revision) {
        const StudyRequest& asked = earlier->request;
        study.fit = earlier->fit;
        study.confusion = asked.set == request.set ? earlier->confusion : nullptr;
        const bool sameBins =
            study.confusion && asked.binning == request.binning && asked.bins == request.bins;
        study.before = sameBins ? earlier->before : nullptr;
    }
    if (!study.confusion) {
        study.confusion = subject.confusion();
    }
    if (!study.before) {
        study.before = subject.measure([](std::uint32_t /*index*/) { return 1.0; });
    }
    if (!study.fit && request.temperature.isFitted && whyNoTemperatureFit(snapshot).empty()) {
        study.fit = std::make_shared<const TemperatureFit>(fitTemperature(snapshot, stop));
    }
    measureAfter(subject, study);
    study.notes = notesOn(study, set->role);
    if (snapshot.model->isEvidential) {
        study.notes.emplace_back("The probabilities are the Dirichlet's mean, α ÷ Σα.");
    }
    return study;
}

std::vector<ImageRef> imagesOfBin(SetId set, const MeasuredReliability& reliability, std::size_t bin) {
    const ReliabilityBin& edges = reliability.figures.bins.at(bin);
    std::vector<ImageRef> images;
    for (std::uint32_t index = 0; index < reliability.confidences.size(); ++index) {
        if (const double confidence = reliability.confidences[index];
            edges.low < confidence && confidence <= edges.high) {
            images.push_back({set, index});
        }
    }
    return images;
}

std::vector<ImageRef> imagesOfCell(const SetView& set, ClassPair cell) {
    std::vector<ImageRef> images;
    for (const std::uint32_t index : labelledImages(set)) {
        if (classesOf(set, index) == cell) {
            images.push_back({set.id, index});
        }
    }
    return images;
}

} // namespace oodscope
