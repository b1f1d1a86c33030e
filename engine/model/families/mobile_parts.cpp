#include "model/families/mobile_parts.h"

namespace oodscope {
namespace {

/// For the libraries that number the blocks straight through.
std::vector<MobileStage> inStages(const std::vector<MobileBlock>& blocks, const Shape& lengths) {
    std::vector<MobileStage> stages;
    auto next = blocks.begin();
    for (const std::int64_t length : lengths) {
        if (blocks.end() - next < length) {
            break;
        }
        stages.emplace_back(next, next + length);
        next += length;
    }
    if (next != blocks.end() || stages.size() != lengths.size()) {
        throw InputError(numbered("no published variant has its # blocks", std::ssize(blocks)));
    }
    return stages;
}

std::vector<MobileStage> inV2Stages(const std::vector<MobileBlock>& blocks) {
    return inStages(blocks, {1, 2, 3, 4, 3, 3, 1});
}

MobileUnit torchvisionUnit(const std::string& name) {
    return {name + ".0", name + ".1"};
}

/// `part` has a # for the number of each unit.
MobileBlock torchvisionBlock(const Checkpoint& checkpoint, const std::string& part) {
    MobileBlock block;
    std::vector<MobileUnit> units;
    const auto has = [&](std::int64_t index) { return checkpoint.hasPrefix(numbered(part, index) + "."); };
    for (std::int64_t index = 0; has(index) || has(index + 1); ++index) {
        const std::string name = numbered(part, index);
        if (checkpoint.hasPrefix(name + ".fc")) {
            block.excitation = {name + ".fc1", name + ".fc2"};
        } else if (checkpoint.hasPrefix(numbered(part, index + 1) + ".running_")) {
            // MobileNetV2 leaves its last convolution and norm loose.
            units.push_back({name, numbered(part, ++index)});
        } else {
            units.push_back(torchvisionUnit(name));
        }
    }
    if (units.empty()) {
        throw missingTensor(numbered(part, 0) + ".0.weight");
    }
    block.spatial = units[units.size() > 2 ? 1 : 0];
    if (units.size() > 2) {
        block.expand = units.front();
    }
    if (units.size() > 1) {
        block.project = units.back();
    }
    return block;
}

/// `sequence` is what a block calls its units. In EfficientNet, each entry of `features` is a whole stage.
MobileParts torchvisionParts(const Checkpoint& checkpoint, const std::string& sequence, bool nested) {
    const std::int64_t last = checkpoint.count("features.#.") - 1;
    MobileParts parts{.stem = torchvisionUnit("features.0"),
                      .last = torchvisionUnit(numbered("features.#", last))};
    std::vector<MobileBlock> blocks;
    for (std::int64_t number = 1; number < last; ++number) {
        const std::string entry = numbered("features.#.", number);
        if (!nested) {
            blocks.push_back(torchvisionBlock(checkpoint, entry + sequence + ".#"));
            continue;
        }
        MobileStage& stage = parts.stages.emplace_back();
        for (std::int64_t index = 0; index == 0 || checkpoint.hasPrefix(numbered(entry + "#.", index));
             ++index) {
            stage.push_back(
                torchvisionBlock(checkpoint, numbered(entry + "#.", index).append(sequence).append(".#")));
        }
    }
    if (sequence == "conv") {
        parts.stages = inV2Stages(blocks);
    } else if (!nested) {
        const Shape small{1, 2, 3, 2, 3};
        const Shape large{1, 2, 3, 4, 2, 3};
        parts.stages = inStages(blocks, blocks.size() == 11 ? small : large);
    }
    return parts;
}

MobileBlock timmBlock(const Checkpoint& checkpoint, const std::string& prefix) {
    const auto has = [&](const char* part) { return checkpoint.hasPrefix(prefix + part); };
    const auto unit = [&](const char* convolution, const char* norm) {
        return MobileUnit{prefix + convolution, prefix + norm};
    };
    MobileBlock block;
    if (has("bn3.")) {
        block = {unit("conv_pw", "bn1"), unit("conv_dw", "bn2"), std::nullopt, unit("conv_pwl", "bn3")};
    } else if (has("conv_exp.") || has("conv_pwl.")) {
        block = {.spatial = unit("conv_exp", "bn1"), .project = unit("conv_pwl", "bn2")};
    } else if (has("bn2.")) {
        block = {.spatial = unit("conv_dw", "bn1"), .project = unit("conv_pw", "bn2")};
    } else {
        block.spatial = unit("conv", "bn1");
    }
    if (has("se.")) {
        block.excitation = {prefix + "se.conv_reduce", prefix + "se.conv_expand"};
    }
    return block;
}

MobileParts timmParts(const Checkpoint& checkpoint) {
    MobileParts parts{.source = MobileSource::Timm,
                      .stem = MobileUnit{"conv_stem", "bn1"},
                      .last = MobileUnit{"conv_head", "bn2"}};
    for (std::int64_t number = 0; number < checkpoint.count("blocks.#.0."); ++number) {
        MobileStage& stage = parts.stages.emplace_back();
        for (std::int64_t index = 0; checkpoint.hasPrefix(numbered("blocks.#.#.", number, index)); ++index) {
            stage.push_back(timmBlock(checkpoint, numbered("blocks.#.#.", number, index)));
        }
    }
    // MobileNetV3 counts its last convolution as a stage, and has conv_head after the pool.
    if (const MobileStage& stage = parts.stages.back(); stage.size() == 1 && !stage.front().project) {
        parts.last = stage.front().spatial;
        parts.stages.pop_back();
    }
    return parts;
}

MobileParts transformersParts(const Checkpoint& checkpoint) {
    const auto unit = [](const std::string& name) {
        return MobileUnit{name + ".convolution", name + ".normalization"};
    };
    std::vector<MobileBlock> blocks;
    for (std::int64_t index = -1; index < checkpoint.count("layer.#."); ++index) {
        const std::string prefix = index < 0 ? "conv_stem." : numbered("layer.#.", index);
        blocks.push_back({.spatial = unit(prefix + "conv_3x3"), .project = unit(prefix + "reduce_1x1")});
        if (index >= 0) {
            blocks.back().expand = unit(prefix + "expand_1x1");
        } else {
            blocks.back().mayHaveShortcut = false;
        }
    }
    std::vector<MobileStage> stages = inV2Stages(blocks);
    return {MobileSource::Transformers, unit("conv_stem.first_conv"), std::move(stages), unit("conv_1x1")};
}

} // namespace

std::optional<MobileParts> findMobileParts(Checkpoint& checkpoint) {
    if (checkpoint.unwrapAt("blocks.0.0.bn1.", "bn1.")) {
        return timmParts(checkpoint);
    }
    if (checkpoint.unwrapAt("conv_stem.first_conv.", "layer.0.conv_3x3.")) {
        return transformersParts(checkpoint);
    }
    if (checkpoint.unwrapAt("features.1.conv.0.1.")) {
        return torchvisionParts(checkpoint, "conv", false);
    }
    if (checkpoint.unwrapAt("features.1.block.0.1.")) {
        return torchvisionParts(checkpoint, "block", false);
    }
    if (checkpoint.unwrapAt("features.1.0.block.0.1.")) {
        return torchvisionParts(checkpoint, "block", true);
    }
    return std::nullopt;
}

} // namespace oodscope
