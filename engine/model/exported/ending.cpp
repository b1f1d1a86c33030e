#include "model/exported/ending.h"

#include "core/text.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace oodscope {
namespace {

std::string squashingOf(Operation operation) {
    return operation == Operation::Softmax      ? "softmax"
           : operation == Operation::LogSoftmax ? "log_softmax"
           : operation == Operation::Sigmoid    ? "sigmoid"
                                                : "";
}

const FlowStep& stepBefore(const Dataflow& flow, const FlowStep& step) {
    return flow.steps[flow.beforeReshaping(step.sources.front())];
}

/// From the logits back over constant steps, to the first of another kind. A layer stays linear under a
/// temperature, and many exports add its bias in a step of its own.
std::vector<const FlowStep*> linearTail(const Dataflow& flow, ValueId logits) {
    std::vector<const FlowStep*> tail{&flow.steps[flow.beforeReshaping(logits)]};
    while (tail.back()->operand) {
        tail.push_back(&stepBefore(flow, *tail.back()));
    }
    return tail;
}

bool multiplyIn(const FlowStep& step, LastLayer& layer) {
    const std::vector<double> operand = step.operand();
    const std::size_t outputs = layer.bias.size();
    if (operand.size() != 1 && operand.size() != outputs) {
        return false;
    }
    const std::size_t width = layer.weight.size() / outputs;
    for (std::size_t row = 0; row < outputs; ++row) {
        const double value = operand[row % operand.size()];
        if (step.operation == Operation::Add || step.operation == Operation::Subtract) {
            layer.bias[row] += step.operation == Operation::Add ? value : -value;
            continue;
        }
        const double factor = step.operation == Operation::Multiply ? value : 1 / value;
        layer.bias[row] *= factor;
        for (double& weight : std::span(layer.weight).subspan(row * width, width)) {
            weight *= factor;
        }
    }
    return true;
}

Ending traceBack(const Dataflow& flow, const Dataflow::Output& output) {
    Ending ending{.returned = output.value,
                  .logits = output.value,
                  .name = asciiLower(output.name),
                  .label = output.name.empty() ? "number " + std::to_string(output.position + 1)
                                               : '"' + output.name + '"'};
    const FlowStep* last = &flow.steps[flow.beforeReshaping(output.value)];
    ending.squashing = squashingOf(last->operation);
    if (last->operation == Operation::Log && stepBefore(flow, *last).operation == Operation::Softmax) {
        last = &stepBefore(flow, *last);
        ending.squashing = squashingOf(Operation::LogSoftmax);
    }
    if (!ending.squashing.empty()) {
        ending.logits = last->sources.front();
    }
    if (const FlowStep* layer = linearTail(flow, ending.logits).back(); layer->weights) {
        ending.features = layer->sources.front();
    }
    return ending;
}

} // namespace

std::vector<Ending> endingsOf(const Dataflow& flow) {
    std::vector<Ending> endings;
    endings.reserve(flow.outputs.size());
    for (const Dataflow::Output& output : flow.outputs) {
        endings.push_back(traceBack(flow, output));
    }
    return endings;
}

std::optional<LastLayer> layerOf(const Dataflow& flow, const Ending& ending) {
    const std::vector<const FlowStep*> tail = linearTail(flow, ending.logits);
    std::optional<LastLayer> layer = ending.features ? tail.back()->weights() : std::nullopt;
    if (!layer || layer->weight.empty()) {
        return std::nullopt;
    }
    for (const FlowStep* step : tail | std::views::reverse | std::views::drop(1)) {
        if (!multiplyIn(*step, *layer)) {
            return std::nullopt;
        }
    }
    return layer;
}

bool hidesSquashing(const Dataflow& flow, const Ending& ending) {
    // Every branch must be squashed, as in an ensemble's mean. A gate or a SiLU has one that is not.
    std::vector<bool> isSquashed;
    for (const FlowStep& step : std::span(flow.steps).first(ending.logits + 1)) {
        const bool inherits =
            step.operation != Operation::Layer && !step.sources.empty() &&
            std::ranges::all_of(step.sources, [&](ValueId source) -> bool { return isSquashed[source]; });
        isSquashed.push_back(inherits || !squashingOf(step.operation).empty());
    }
    return isSquashed.back();
}

} // namespace oodscope
