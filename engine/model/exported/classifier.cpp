#include "model/exported/classifier.h"

#include "core/error.h"
#include "model/aten_executor.h"
#include "model/eager.h"
#include "model/exported/output_roles.h"
#include "model/exported/trial.h"
#include "model/last_layer.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/tensor.h>
#include <c10/core/InferenceMode.h>

namespace oodscope {
namespace {

/// From an arranged batch. The features are undefined unless they are one vector for each image.
using Reader = std::function<BatchOutputs(const at::Tensor&)>;

/// What the model's last operator gives, where the graph hides it.
enum class OutputScale : std::uint8_t { Logits, Probabilities, LogProbabilities };

constexpr const char* noVector = "it does not give one vector of class scores for each image";

at::Tensor requireVectors(const at::Tensor& tensor, std::int64_t images) {
    at::Tensor vectors = asVectors(tensor, images);
    if (!vectors.defined()) {
        throw std::runtime_error(noVector);
    }
    return vectors;
}

std::vector<float> valuesOf(const at::Tensor& vectors) {
    const at::Tensor dense = vectors.cpu().contiguous();
    return {dense.const_data_ptr<float>(), dense.const_data_ptr<float>() + dense.numel()};
}

OutputRoles findRoles(ExportedGraph& graph, Trial& trial) {
    const std::vector<Ending> endings = endingsOf(graph.facts().flow);
    if (endings.empty()) {
        throw std::runtime_error(noVector);
    }
    if (endings.size() == 1) {
        return {endings.front()};
    }
    std::vector<ValueId> wanted;
    for (const Ending& ending : endings) {
        wanted.insert(wanted.end(), {ending.returned, ending.logits});
    }
    const ExportedGraph::Forward forward = graph.expose(wanted);
    const InputForm form = trial.findInputForm([&](const at::Tensor& input) {
        const auto isVector = [&](const at::Tensor& value) {
            return asVectors(value, input.size(0)).defined();
        };
        if (std::ranges::none_of(forward(input), isVector)) {
            throw std::runtime_error(noVector);
        }
    });
    const std::vector<at::Tensor> values = forward(form.arrange(trial.noise(form)));
    std::vector<SampledEnding> sampled;
    for (std::size_t index = 0; index < endings.size(); ++index) {
        const at::Tensor returned = asVectors(values[2 * index], form.images);
        const at::Tensor logits = asVectors(values[2 * index + 1], form.images);
        SampledEnding& ending = sampled.emplace_back(SampledEnding{endings[index]});
        if (returned.defined() && logits.defined()) {
            ending.width = static_cast<std::size_t>(returned.size(1));
            ending.returnedValues = valuesOf(returned);
            ending.logitValues = valuesOf(logits);
        }
    }
    return rolesOf(graph.facts().flow, sampled);
}

Reader readerOfLogits(ExportedGraph& graph, const Ending& ending, const std::optional<LastLayer>& layer) {
    std::vector<ValueId> wanted{ending.logits};
    if (ending.features) {
        wanted.push_back(*ending.features);
    }
    const auto width = static_cast<std::int64_t>(layer ? layer->weight.size() / layer->bias.size() : 0);
    return [forward = graph.expose(wanted), width](const at::Tensor& input) {
        const std::vector<at::Tensor> values = forward(input);
        const std::int64_t images = input.size(0);
        BatchOutputs outputs{.logits = requireVectors(values[0], images)};
        if (values.size() > 1 && values[1].defined()) {
            // A last convolution may take a whole map at once.
            const bool fitsLayer = values[1].numel() == images * width;
            outputs.features = asVectors(fitsLayer ? values[1].reshape({images, -1}) : values[1], images);
        }
        return outputs;
    };
}

Reader readerOfQuotient(ExportedGraph& graph, ValueId h, ValueId g) {
    return [forward = graph.expose({h, g, graph.facts().flow.forkOf(h, g)})](const at::Tensor& input) {
        const std::vector<at::Tensor> values = forward(input);
        const std::int64_t images = input.size(0);
        BatchOutputs outputs{.features = asVectors(values[2], images),
                             .h = requireVectors(values[0], images),
                             .g = requireVectors(values[1], images)};
        if (outputs.h.size(1) == 1) {
            outputs.h = at::constant_pad_nd(outputs.h, {1, 0});
        }
        outputs.logits = outputs.h.div(outputs.g);
        return outputs;
    };
}

/// The batch size that the model must or had best be given; 0 leaves it to the executor.
std::size_t batchFor(const GraphFacts& facts, const Reader& read, Trial& trial, const InputForm& form) {
    const auto takes = [&](std::size_t images) {
        InputForm other = form;
        other.images = static_cast<std::int64_t>(images);
        return trial.accepts(read, other);
    };
    if (facts.input.images > 0 || form.images != 2 || !takes(3)) {
        return static_cast<std::size_t>(form.images);
    }
    // ONNX Runtime is quickest on one photo's worth of pixels at a time.
    const std::size_t small = std::clamp<std::size_t>(PixelSize{224, 224}.area() / form.size.area(), 1, 8);
    return !facts.runsInAten && takes(small) ? small : 0;
}

/// An export made in training mode keeps its dropout and its batch statistics for good.
void requireIndependentImages(const Reader& read, const Trial& trial, const InputForm& form) {
    const at::Tensor input = trial.noise(form);
    const at::Tensor otherCompany = trial.noise(form).mul(3).add(1);
    otherCompany[0].copy_(input[0]);
    const at::Tensor first = read(form.arrange(input)).logits[0];
    if (!first.allclose(read(form.arrange(otherCompany)).logits[0], 1e-3, 1e-4, /*equal_nan=*/true)) {
        refuseTrainingMode();
    }
}

OutputScale scaleOf(const BatchOutputs& sample) {
    const auto allNear = [](const at::Tensor& values, double target) {
        return values.sub(target).abs().max().item<double>() < 1e-4;
    };
    if (sample.features.defined() || sample.g.defined() || sample.logits.size(1) == 1) {
        return OutputScale::Logits;
    }
    if (sample.logits.min().item<double>() >= 0 && allNear(sample.logits.sum(1), 1)) {
        return OutputScale::Probabilities;
    }
    return allNear(sample.logits.logsumexp(1), 0) ? OutputScale::LogProbabilities : OutputScale::Logits;
}

void requireOneLabel(const Dataflow& flow, const Ending& ending, const BatchOutputs& sample) {
    if (ending.squashing == "sigmoid" && sample.logits.size(1) > 1) {
        throw InputError(
            "ends in a sigmoid for each class, so an image may have several labels. oodscope's figures "
            "hold only for classifiers that choose one.");
    }
    if (scaleOf(sample) == OutputScale::Logits && hidesSquashing(flow, ending)) {
        throw InputError(
            "changes its probabilities after a softmax or sigmoid, so its outputs are neither logits nor "
            "probabilities that can be trusted. Export it so that it returns its logits.");
    }
}

/// Only when it does turn the sample's features into its logits.
std::optional<LastLayer> checked(const std::optional<LastLayer>& layer, const BatchOutputs& sample) {
    if (!layer || !sample.features.defined() || std::ssize(layer->bias) != sample.logits.size(1) ||
        std::ssize(layer->weight) != sample.logits.size(1) * sample.features.size(1)) {
        return std::nullopt;
    }
    const at::Tensor weight = at::tensor(layer->weight, at::kDouble).view({sample.logits.size(1), -1});
    const at::Tensor bias = at::tensor(layer->bias, at::kDouble);
    const at::Tensor logits = bias.addmm(sample.features.to(at::kCPU, at::kDouble), weight.t());
    const at::Tensor error = logits.sub(sample.logits.cpu()).abs().max();
    return error.le(logits.abs().max().mul(1e-3)).item<bool>() ? std::optional(lastLayerOf(weight, bias))
                                                               : std::nullopt;
}

void describe(const OutputRoles& roles, const BatchOutputs& sample, ModelInfo& info) {
    const bool hasFeatures = sample.features.defined();
    info.head = roles.g ? "DeConf" : hasFeatures ? "linear" : "not found";
    info.layout = {.classes = classesFromOutputs(static_cast<std::size_t>(sample.logits.size(1))),
                   .features = hasFeatures ? static_cast<std::size_t>(sample.features.size(1)) : 0,
                   .decomposed = roles.g.has_value()};
    info.decomposition = roles.g       ? Decomposition::Trained
                         : hasFeatures ? Decomposition::Derived
                                       : Decomposition::None;
    info.hasTrueLogits = scaleOf(sample) == OutputScale::Logits;
    info.notes = roles.notes;
    if (!roles.g && !roles.classes.squashing.empty()) {
        info.notes.push_back("The model ends in " + roles.classes.squashing +
                             ". The logits are taken from before it.");
    }
    if (!hasFeatures) {
        info.notes.emplace_back(
            roles.g ? "The model's h and g do not come from one vector, so it has no features."
                    : "The model does not end in a linear layer, so it has no features, h or g.");
    }
    if (!info.hasTrueLogits) {
        info.notes.emplace_back("The model gives probabilities, and its logits cannot be reached.");
    }
}

} // namespace

void refuseTrainingMode() {
    throw InputError("gives the same image different results from batch to batch, as a model exported in "
                     "training mode does. Call model.eval() and export it again.");
}

Runnable openClassifier(ExportedGraph& graph, const PreprocessingChoices& stated, ModelInfo& info,
                        const std::stop_token& stop) {
    const c10::InferenceMode inference;
    const GraphFacts& facts = graph.facts();
    Trial trial(facts, stated.size, stop);
    const OutputRoles roles = findRoles(graph, trial);
    const std::optional<LastLayer> layer = roles.g ? std::nullopt : layerOf(facts.flow, roles.classes);
    const Reader read = roles.g ? readerOfQuotient(graph, roles.classes.returned, roles.g->returned)
                                : readerOfLogits(graph, roles.classes, layer);

    InputForm form = trial.findInputForm(read);
    const std::size_t batch = batchFor(facts, read, trial, form);
    // Channels-last is faster in ATen on a CPU, but a view() in the model may not allow it.
    InputForm other = form;
    other.memory = at::MemoryFormat::ChannelsLast;
    if (facts.runsInAten && facts.device.is_cpu() && trial.accepts(read, other)) {
        form = other;
    }
    requireIndependentImages(read, trial, form);

    const BatchOutputs sample = read(form.arrange(trial.noise(form)));
    if (!roles.g) {
        requireOneLabel(facts.flow, roles.classes, sample);
    }
    describe(roles, sample, info);
    info.architecture = facts.architecture;
    info.parameters = facts.parameters;
    info.preprocessing = stated.appliedTo(usualPreprocessing(form.size));
    if (facts.input.takesBytes) {
        info.preprocessing.mean.fill(0);
        info.preprocessing.std.fill(1.0 / 255);
        info.notes.emplace_back("The model takes pixels as bytes, so no mean or std is applied to them.");
    }

    auto run = [read, form, scale = scaleOf(sample)](const at::Tensor& input) {
        BatchOutputs outputs = read(form.arrange(input));
        if (scale == OutputScale::Probabilities) {
            outputs.logits = outputs.logits.clamp_min(std::numeric_limits<float>::min()).log();
        }
        return outputs.rows();
    };
    const auto program = std::make_shared<const TensorProgram>(TensorProgram{
        .run = std::move(run), .device = facts.device, .inputChannels = form.channels, .fixedBatch = batch});
    return {makeAtenExecutor(*program, info.preprocessing), facts.runsInAten ? program : nullptr,
            checked(layer, sample)};
}

} // namespace oodscope
