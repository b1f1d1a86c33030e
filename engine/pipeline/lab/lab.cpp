#include "pipeline/lab/lab.h"

#include "core/error.h"
#include "images/edits.h"
#include "model/threads.h"
#include "pipeline/lab/pixel_scorer.h"
#include "pipeline/lab/score_gradient.h"
#include "score/methods.h"

#include <cmath>

namespace oodscope {
namespace {

Picture beforePush(const Snapshot& snapshot, const LabScene& scene) {
    const Preprocessing& input = snapshot.model->preprocessing;
    return editedBeforePush(scene.image->inputFor(input),
                            scene.edits.moves(Knob::Blend) ? scene.partner->inputFor(input) : Picture(),
                            scene.edits);
}

Picture edited(const Snapshot& snapshot, const LabScene& scene, const PixelSlopes& direction) {
    Picture picture = beforePush(snapshot, scene);
    if (scene.edits.moves(Knob::Push)) {
        return pushed(std::move(picture), direction, scene.edits[Knob::Push]);
    }
    return picture;
}

LabReading read(const Snapshot& snapshot, PixelScorer& scorer, const Picture& picture) {
    std::vector<PixelScorer::Pass> passes;
    try {
        passes = scorer.run({&picture, 1});
    } catch (const InputError& error) {
        throw InputError(std::string("This image has no reading: ") + error.what() + ".");
    }
    ScoreInput input;
    input.assign(snapshot.model->layout.split(passes.front().row));
    LabReading reading{.evidence = inspectOutputs(input.outputs, snapshot.temperature.value),
                       .entropy = std::abs(entropyScore.score(input, {})),
                       .distance =
                           distanceFromUniform(input.outputs.logits, snapshot.scoreSettings.genGamma)};
    if (const std::vector<double> scores = scorer.scoresOf(passes); !scores.empty()) {
        reading.score = scores.front();
    }
    if (!input.outputs.unknown.empty()) {
        reading.unknown = std::exp(-softplus(input.logSumExp - input.outputs.unknown.front()));
        reading.answersUnknown = proserScore.score(input, {}) < 0;
    }
    if (snapshot.model->isEvidential) {
        reading.uncertainty = -evidentialScore.score(input, {});
    }
    return reading;
}

/// Evenly spaced, with the knob's rest among them, and fewer for a model with a large input.
std::vector<int> positionsOf(const KnobInfo& knob, PixelSize input) {
    constexpr std::size_t smallInput = 96 * 96;
    const int span = knob.most - knob.least;
    const int steps = std::min(span, input.area() <= smallInput ? 40 : 16);
    std::vector<int> positions;
    positions.reserve(static_cast<std::size_t>(steps) + 1);
    for (int step = 0; step <= steps; ++step) {
        positions.push_back(knob.least + span * step / steps);
    }
    return positions;
}

} // namespace

std::string whyNoOwnClassifier(const Snapshot& snapshot) {
    if (!snapshot.model) {
        return "Drop a model on the window, or open the demo.";
    }
    if (snapshot.isHeadFitted) {
        return "This needs the model's own classifier, and the classes here come from heads that were fitted "
               "on "
               "your labels. Open a model that was trained on these classes.";
    }
    if (snapshot.boxes) {
        return "This needs a classifier, and this model is a detector.";
    }
    return snapshot.model->layout.classes == 0
               ? "This needs a classifier, and this model gives only features."
               : "";
}

bool readAlike(const Snapshot& one, const Snapshot& other) {
    return one.runnable == other.runnable && one.activeScore == other.activeScore &&
           one.scores[one.activeScore].scale == other.scores[other.activeScore].scale &&
           one.scoreSettings == other.scoreSettings && one.temperature == other.temperature &&
           (one.classNames == other.classNames || *one.classNames == *other.classNames);
}

PixelSlopes pushDirection(const Snapshot& snapshot, const LabScene& scene) {
    return scoreGradient(snapshot, beforePush(snapshot, scene));
}

LabReading readLab(const SnapshotPtr& snapshot, const LabScene& scene, const PixelSlopes& direction) {
    const ThreadLimit oneThread(1);
    PixelScorer scorer(snapshot, PixelScorer::Pace::OneAtATime);
    Picture picture = edited(*snapshot, scene, direction);
    LabReading reading = read(*snapshot, scorer, picture);
    reading.picture = std::move(picture);
    return reading;
}

HeatMap labSaliency(const Snapshot& snapshot, const LabScene& scene, const PixelSlopes& direction) {
    if (scene.edits.moves(Knob::Push)) {
        return saliencyOf(scoreGradient(snapshot, edited(snapshot, scene, direction)));
    }
    return saliencyOf(direction);
}

LabTrace traceLab(std::span<const SnapshotPtr> models, const LabScene& scene, Knob knob,
                  const std::stop_token& stop) {
    const ThreadLimit oneThread(1);
    const Snapshot& first = *models.front();
    LabTrace trace{knob, positionsOf(infoOf(knob), first.model->preprocessing.size)};
    trace.readings.resize(models.size());
    std::vector<std::unique_ptr<PixelScorer>> scorers;
    scorers.reserve(models.size());
    for (const SnapshotPtr& model : models) {
        scorers.push_back(std::make_unique<PixelScorer>(model, PixelScorer::Pace::OneAtATime));
    }
    PixelSlopes direction;
    for (const int position : trace.positions) {
        throwIfStopped(stop);
        const LabScene there = scene.with(scene.edits.with(knob, position));
        if (there.edits.moves(Knob::Push) && (knob != Knob::Push || direction.rgb.empty())) {
            direction = pushDirection(first, there);
        }
        for (std::size_t model = 0; model < models.size(); ++model) {
            trace.readings[model].push_back(
                read(*models[model], *scorers[model], edited(*models[model], there, direction)));
        }
    }
    return trace;
}

} // namespace oodscope
