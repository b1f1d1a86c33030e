#include "model/script_model.h"

#include "core/error.h"
#include "model/aten_executor.h"
#include "model/last_layer.h"
#include "model/script_module.h"
#include "model/torch_error.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/randn.h>
#include <c10/core/InferenceMode.h>

namespace oodscope {
namespace {

struct InputForm {
    std::int64_t images = 2;
    std::int64_t channels = 3;
    PixelSize size;
    at::MemoryFormat format = at::MemoryFormat::Contiguous;
};

/// What the model's last operator gives, where the graph hides it.
enum class OutputScale : std::uint8_t { Logits, Probabilities, LogProbabilities };

class Trial {
public:
    Trial(const ScriptModule& module, c10::Device device, std::stop_token stop)
        : module_(module), device_(device), stop_(std::move(stop)) {}

    at::Tensor noise(const InputForm& form) const {
        return at::randn({form.images, form.channels, form.size.height, form.size.width}, generator_)
            .to(device_)
            .contiguous(form.format);
    }

    bool accepts(const InputForm& form) {
        throwIfStopped(stop_);
        try {
            module_.forward(noise(form));
            return true;
        } catch (const std::exception& error) {
            // It says nothing about the shape, and a smaller one must not win by it.
            if (isOutOfMemory(error)) {
                throw;
            }
            if (firstFailure_.empty()) {
                firstFailure_ = gistOf(error);
            }
            return false;
        }
    }

    const std::string& firstFailure() const { return firstFailure_; }

private:
    const ScriptModule& module_;
    c10::Device device_;
    std::stop_token stop_;
    at::Generator generator_ = at::detail::createCPUGenerator(0);
    std::string firstFailure_;
};

/// The likeliest first. Pooling lets most networks run at any size, so the order is the guess.
std::vector<PixelSize> sizesToTry(const ScriptModule& module, const std::optional<PixelSize>& stated) {
    if (stated) {
        return {*stated};
    }
    // VGG also starts at stride 1, and is told from networks for small images by its bulk.
    constexpr std::size_t bulky = 100'000'000;
    std::vector<int> sides{224, 32, 28, 64, 96, 128, 256, 299, 384, 512};
    if (module.stem() && module.stem()->stride == 1 && module.parameters() < bulky) {
        std::swap(sides[0], sides[module.stem()->channels == 1 ? 2 : 1]);
    }
    std::vector<PixelSize> sizes;
    std::ranges::transform(sides, std::back_inserter(sizes), [](int side) { return PixelSize{side, side}; });
    return sizes;
}

InputForm findInputForm(const ScriptModule& module, Trial& trial, const std::optional<PixelSize>& stated) {
    const std::vector<PixelSize> sizes = sizesToTry(module, stated);
    const bool greyFirst = module.stem() && module.stem()->channels == 1;
    for (const std::int64_t images : {2, 1, 4, 8, 16, 32}) {
        // Large fixed batches are rare and slow to try.
        for (const PixelSize size : std::span(sizes).first(images > 2 ? 1 : sizes.size())) {
            for (const std::int64_t channels : {greyFirst ? 1 : 3, greyFirst ? 3 : 1}) {
                if (const InputForm form{images, channels, size}; trial.accepts(form)) {
                    return form;
                }
            }
        }
    }
    throw InputError("is TorchScript that does not run as an image classifier at " +
                     std::string(stated ? "the given size" : "any usual size") + " (" + trial.firstFailure() +
                     "). If it is one, give the input size that it was exported with.");
}

/// A trace made in training mode keeps its dropout and its batch statistics for good.
void requireIndependentImages(const ScriptModule& module, const Trial& trial, const InputForm& form) {
    const at::Tensor input = trial.noise(form);
    const at::Tensor otherCompany = trial.noise(form).mul(3).add(1);
    otherCompany[0].copy_(input[0]);
    const at::Tensor first = module.forward(input).logits[0];
    if (!first.allclose(module.forward(otherCompany).logits[0], 1e-3, 1e-4, /*equal_nan=*/true)) {
        throw InputError(
            "gives the same image different results from batch to batch, as a model traced in training "
            "mode does. Call model.eval() and export it again.");
    }
}

OutputScale scaleOf(const BatchOutputs& sample) {
    const auto allNear = [](const at::Tensor& values, double target) {
        return values.sub(target).abs().max().item<double>() < 1e-4;
    };
    if (sample.features.defined() || sample.logits.size(1) == 1) {
        return OutputScale::Logits;
    }
    if (sample.logits.min().item<double>() >= 0 && allNear(sample.logits.sum(1), 1)) {
        return OutputScale::Probabilities;
    }
    return allNear(sample.logits.logsumexp(1), 0) ? OutputScale::LogProbabilities : OutputScale::Logits;
}

/// Only when it does turn the sample's features into its logits.
std::optional<LastLayer> checkedLastLayer(const GraphFindings& findings, const BatchOutputs& sample) {
    if (!findings.weight.defined() || !sample.features.defined() ||
        findings.weight.size(0) != sample.logits.size(1)) {
        return std::nullopt;
    }
    const at::Tensor logits = findings.bias.addmm(sample.features.to(at::kDouble), findings.weight.t());
    const bool agrees = logits.sub(sample.logits).abs().max().le(logits.abs().max().mul(1e-3)).item<bool>();
    return agrees ? std::optional(lastLayerOf(findings.weight, findings.bias)) : std::nullopt;
}

void describe(const ScriptModule& module, const BatchOutputs& sample, OutputScale scale, ModelInfo& info) {
    const bool hasFeatures = sample.features.defined();
    info.architecture = module.className();
    info.head = hasFeatures ? "linear" : "not found";
    info.parameters = module.parameters();
    info.layout = {.classes = classesFromOutputs(static_cast<std::size_t>(sample.logits.size(1))),
                   .features = hasFeatures ? static_cast<std::size_t>(sample.features.size(1)) : 0};
    info.decomposition = hasFeatures ? Decomposition::Derived : Decomposition::None;
    info.hasTrueLogits = scale == OutputScale::Logits;
    info.notes = module.findings().notes;
    if (!hasFeatures) {
        info.notes.emplace_back("The model does not end in a linear layer, so it has no features, h or g.");
    }
    if (!info.hasTrueLogits) {
        info.notes.emplace_back("The model gives probabilities, and its logits cannot be reached.");
    }
}

} // namespace

Runnable openScriptModel(std::span<const std::byte> archive, const PreprocessingChoices& stated,
                         c10::Device device, ModelInfo& info, const std::stop_token& stop) {
    const auto module = std::make_shared<const ScriptModule>(archive, device);
    const c10::InferenceMode inference;
    Trial trial(*module, device, stop);
    InputForm form = findInputForm(*module, trial, stated.size);
    const bool takesAnyBatch = form.images == 2 && trial.accepts({3, form.channels, form.size});
    // Channels-last is faster on a CPU, but a view() in the model may not allow it.
    if (device.is_cpu() &&
        trial.accepts({form.images, form.channels, form.size, at::MemoryFormat::ChannelsLast})) {
        form.format = at::MemoryFormat::ChannelsLast;
    }
    requireIndependentImages(*module, trial, form);

    const BatchOutputs sample = module->forward(trial.noise(form));
    if (module->findings().endedInSigmoid && sample.logits.size(1) > 1) {
        throw InputError(
            "ends in a sigmoid for each class, so an image may have several labels. oodscope's figures "
            "hold only for classifiers that choose one.");
    }
    const OutputScale scale = scaleOf(sample);
    if (scale == OutputScale::Logits && module->findings().hidesSquashing) {
        throw InputError(
            "changes its probabilities after a softmax or sigmoid, so its outputs are neither logits nor "
            "probabilities that can be trusted. Export it so that it returns its logits.");
    }
    describe(*module, sample, scale, info);
    info.preprocessing = stated.appliedTo(usualPreprocessing(form.size));

    auto run = [module, scale, format = form.format](const at::Tensor& input) {
        BatchOutputs outputs = module->forward(input.contiguous(format));
        if (scale == OutputScale::Probabilities) {
            outputs.logits = outputs.logits.clamp_min(std::numeric_limits<float>::min()).log();
        }
        return outputs.rows();
    };
    const auto program = std::make_shared<const TensorProgram>(
        TensorProgram{.run = std::move(run),
                      .device = device,
                      .inputChannels = form.channels,
                      .fixedBatch = takesAnyBatch ? 0 : static_cast<std::size_t>(form.images)});
    return {makeAtenExecutor(*program, info.preprocessing), program,
            checkedLastLayer(module->findings(), sample)};
}

} // namespace oodscope
