#include "model/exported/detector.h"

#include "core/box_row.h"
#include "core/error.h"
#include "model/detector/box_rows.h"
#include "model/detector/executor.h"
#include "model/exported/classifier.h"
#include "model/exported/trial.h"

#include <c10/core/InferenceMode.h>

namespace oodscope {
namespace {

/// The first image's part, as layers × queries × length; undefined for a tensor of another shape.
at::Tensor byLayer(const at::Tensor& tensor, std::int64_t images) {
    if (!tensor.defined() || !tensor.is_floating_point() || tensor.numel() == 0) {
        return {};
    }
    if (tensor.dim() == 3 && tensor.size(0) == images) {
        return tensor.narrow(0, 0, 1);
    }
    if (tensor.dim() == 4 && (tensor.size(0) == images || tensor.size(1) == images)) {
        return tensor.select(tensor.size(1) == images ? 1 : 0, 0);
    }
    return {};
}

bool areShares(const at::Tensor& values) {
    return values.min().item<double>() >= 0 && values.max().item<double>() <= 1;
}

struct Roles {
    std::size_t logits = 0;
    std::size_t boxes = 0;
};

/// The first of each. Three classes and "no object" are four numbers too, so boxes are told by their range.
std::optional<Roles> rolesIn(std::vector<at::Tensor> outputs, std::int64_t images) {
    std::vector<std::size_t> fours;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        at::Tensor& output = outputs[index];
        output = byLayer(output, images);
        if (output.defined() && output.size(2) == 4 &&
            std::cmp_greater_equal(output.size(1), BoxRow::fewestBoxes)) {
            fours.push_back(index);
        }
    }
    std::ranges::stable_partition(fours, [&](std::size_t index) { return areShares(outputs[index]); });
    for (std::size_t index = 0; !fours.empty() && index < outputs.size(); ++index) {
        const at::Tensor& boxes = outputs[fours.front()];
        if (index == fours.front() || !outputs[index].defined() || outputs[index].size(1) != boxes.size(1)) {
            continue;
        }
        if (!areShares(boxes) || areShares(outputs[index])) {
            throw InputError(
                "looks like a detector, but does not give raw logits beside boxes that are a centre "
                "and a size from 0 to 1. Export it without its post-processing, or open its results "
                "as a COCO file.");
        }
        return Roles{index, fours.front()};
    }
    return std::nullopt;
}

/// In noise there is nothing to find, and the two kinds have different ways to say so.
BoxClasses classesShownBy(const at::Tensor& logits) {
    const auto [largest, best] = logits.select(0, -1).max(1);
    const auto most = [](const at::Tensor& holds) {
        return holds.to(at::kDouble).mean().item<double>() > 0.5;
    };
    const bool endsInNoObject = logits.size(2) > 1 && most(best.eq(logits.size(2) - 1));
    if (endsInNoObject == most(largest.lt(0))) {
        throw InputError(
            "is a detector whose logits do not show whether its classes are a softmax or sigmoids. Say "
            "which with --box-classes, or keep it in a folder with its config.json.");
    }
    return endsInNoObject ? BoxClasses::Softmax : BoxClasses::Sigmoid;
}

struct Sampled {
    InputForm form;
    bool takesAnySize = false;
};

/// Small images first: they cost little, and most detectors take any size.
std::optional<Sampled> findForm(const GraphFacts& facts, const Trial::Attempt& attempt, Trial& trial,
                                std::optional<PixelSize> stated) {
    const DeclaredInput& input = facts.input;
    const auto formAt = [&](PixelSize size) {
        return InputForm{std::max<std::int64_t>(input.images, 1), Picture::channels, size,
                         input.channelsLast.value_or(false)};
    };
    const bool isFixed = input.height > 0 && input.width > 0;
    if (!isFixed && trial.accepts(attempt, formAt({320, 256})) &&
        trial.accepts(attempt, formAt({224, 288}))) {
        return Sampled{formAt({320, 256}), true};
    }
    const std::optional<PixelSize> only = isFixed ? PixelSize{input.width, input.height} : stated;
    return only && trial.accepts(attempt, formAt(*only)) ? std::optional(Sampled{formAt(*only)})
                                                         : std::nullopt;
}

/// A trace of Deformable DETR keeps its example's size among its constants. At another it still runs, and is
/// wrong.
Sampled atExportedSize(Sampled sampled, const PreprocessingChoices& stated) {
    if (!stated.size || stated.resize == Resize::Within) {
        throw InputError(
            "has deformable attention, so it is right only at the size that it was exported with. Give that "
            "with --size and --resize stretch, or export it as ONNX with a fixed size.");
    }
    sampled.form.size = *stated.size;
    sampled.takesAnySize = false;
    return sampled;
}

Preprocessing preprocessingFor(const Sampled& sampled, const PreprocessingChoices& stated, ModelInfo& info) {
    Preprocessing preprocessing = stated.appliedTo(usualForDetectors);
    if (!sampled.takesAnySize &&
        (preprocessing.size != sampled.form.size || preprocessing.resize != Resize::Stretch)) {
        preprocessing.size = sampled.form.size;
        preprocessing.resize = Resize::Stretch;
        info.notes.emplace_back("The graph takes one size only, so each image is stretched to it.");
    }
    return preprocessing;
}

} // namespace

std::optional<Runnable> openDetector(ExportedGraph& graph, const PreprocessingChoices& stated,
                                     ModelInfo& info, const std::stop_token& stop) {
    const GraphFacts& facts = graph.facts();
    if (facts.flow.outputs.size() < 2 || facts.input.takesBytes) {
        return std::nullopt;
    }
    const c10::InferenceMode inference;
    std::vector<ValueId> all(facts.flow.outputs.size());
    std::ranges::transform(facts.flow.outputs, all.begin(), &Dataflow::Output::value);
    const ExportedGraph::Forward forward = graph.expose(all);
    Trial trial(facts, stated.size, stop);
    const std::optional<Sampled> sampled = findForm(facts, forward, trial, stated.size);
    if (!sampled) {
        return std::nullopt;
    }
    const InputForm form = sampled->form;
    const at::Tensor noise = trial.noise(form).narrow(0, 0, 1);
    const auto outputsFor = [forward, form](const at::Tensor& image) {
        return forward(form.arrange(image.expand({form.images, -1, -1, -1})));
    };
    const std::optional<Roles> roles = rolesIn(outputsFor(noise), form.images);
    if (!roles) {
        return std::nullopt;
    }
    const auto read = [outputsFor, roles = *roles, images = form.images](const at::Tensor& image) {
        const std::vector<at::Tensor> outputs = outputsFor(image);
        return QueryOutputs{byLayer(outputs[roles.logits], images), byLayer(outputs[roles.boxes], images)};
    };
    const QueryOutputs sample = read(noise);
    if (!sample.logits.allclose(read(noise).logits, 1e-3, 1e-4, /*equal_nan=*/true)) {
        refuseTrainingMode();
    }

    const BoxClasses classes = stated.boxClasses ? *stated.boxClasses : classesShownBy(sample.logits);
    if (!stated.boxClasses) {
        info.notes.emplace_back(classes == BoxClasses::Softmax
                                    ? "Its logits are read as a softmax that ends in “no object”."
                                    : "Its logits are read as a sigmoid for each class.");
    }
    info.preprocessing = preprocessingFor(
        facts.samplesMaps && sampled->takesAnySize ? atExportedSize(*sampled, stated) : *sampled, stated,
        info);
    info.preprocessing.boxClasses = classes;
    info.architecture = facts.architecture;
    info.head = "boxes";
    info.parameters = facts.parameters;
    info.layout = {.boxes = boxLayoutOf(sample, classes)};
    if (info.layout.boxes.classes == 0) {
        throw InputError("has one logit for a box, which cannot be a softmax. Its box classes are sigmoid.");
    }
    const auto open = [read, classes] {
        return [read, classes](const at::Tensor& image, const std::stop_token&) {
            return boxRowOf(read(image), classes);
        };
    };
    return Runnable{.executor = makeDetectorExecutor({open, info.layout, facts.device}, info.preprocessing)};
}

} // namespace oodscope
