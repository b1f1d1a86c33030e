#include "model/exported/dataflow.h"

#include <algorithm>
#include <set>

namespace oodscope {
namespace {

enum class Path : std::uint8_t { None, Direct, ThroughLayer };

Path pathBetween(const std::vector<FlowStep>& steps, ValueId source, ValueId target) {
    std::vector<Path> paths(steps.size(), Path::None);
    paths[source] = Path::Direct;
    for (ValueId value = source + 1; value <= target; ++value) {
        for (const ValueId earlier : steps[value].sources) {
            paths[value] = std::max(paths[value], paths[earlier]);
        }
        if (paths[value] == Path::Direct && steps[value].operation == Operation::Layer) {
            paths[value] = Path::ThroughLayer;
        }
    }
    return paths[target];
}

} // namespace

void FlowStep::takeOperand(bool sourceIsFirst, std::function<std::vector<double>(int)> constantAt) {
    if (sourceIsFirst || operation == Operation::Add || operation == Operation::Multiply) {
        operand = std::bind_front(std::move(constantAt), sourceIsFirst ? 1 : 0);
    } else {
        operation = Operation::Other;
    }
}

ValueId Dataflow::add(FlowStep step) {
    if (step.sources.size() > 1) {
        step = {.operation = step.operation == Operation::Layer ? Operation::Layer : Operation::Other,
                .sources = std::move(step.sources)};
        std::ranges::sort(step.sources);
        step.sources.erase(std::ranges::unique(step.sources).begin(), step.sources.end());
    }
    steps.push_back(std::move(step));
    return steps.size() - 1;
}

ValueId Dataflow::beforeReshaping(ValueId value) const {
    while (steps[value].operation == Operation::Reshape) {
        value = steps[value].sources.front();
    }
    return value;
}

bool Dataflow::isComputedFrom(ValueId target, ValueId source) const {
    return pathBetween(steps, beforeReshaping(source), target) != Path::None;
}

bool Dataflow::buildsOn(ValueId target, ValueId source) const {
    return pathBetween(steps, beforeReshaping(source), target) == Path::ThroughLayer;
}

ValueId Dataflow::forkOf(ValueId first, ValueId second) const {
    std::set<ValueId, std::greater<>> open{first, second};
    while (open.size() > 1) {
        const FlowStep& latest = steps[open.extract(open.begin()).value()];
        open.insert(latest.sources.begin(), latest.sources.end());
    }
    return *open.begin();
}

} // namespace oodscope
