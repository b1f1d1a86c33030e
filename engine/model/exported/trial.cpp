#include "model/exported/trial.h"

#include "core/error.h"
#include "model/torch_error.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/randn.h>

#include <span>

namespace oodscope {
namespace {

std::vector<std::int64_t> declaredOr(std::int64_t declared, std::vector<std::int64_t> usual) {
    return declared > 0 ? std::vector{declared} : std::move(usual);
}

} // namespace

at::Tensor InputForm::arrange(const at::Tensor& batch) const {
    return channelsLast ? batch.permute({0, 2, 3, 1}).contiguous() : batch.contiguous(memory);
}

Trial::Trial(const GraphFacts& facts, std::optional<PixelSize> statedSize, std::stop_token stop)
    : facts_(facts), statedSize_(statedSize), stop_(std::move(stop)),
      generator_(at::detail::createCPUGenerator(0)) {}

at::Tensor Trial::noise(const InputForm& form) const {
    const at::Tensor values =
        at::randn({form.images, form.channels, form.size.height, form.size.width}, generator_);
    return (facts_.input.takesBytes ? values.mul(50).add(128) : values).to(facts_.device);
}

bool Trial::accepts(const Attempt& attempt, const InputForm& form) {
    throwIfStopped(stop_);
    try {
        attempt(form.arrange(noise(form)));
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

/// The likeliest first. Pooling lets most networks run at any size, so the order is the guess.
std::vector<PixelSize> Trial::sizesToTry() const {
    const DeclaredInput& input = facts_.input;
    if (input.height > 0 && input.width > 0) {
        const PixelSize fixed{input.width, input.height};
        if (statedSize_ && *statedSize_ != fixed) {
            const auto text = [](PixelSize size) {
                return std::to_string(size.height) + "x" + std::to_string(size.width);
            };
            throw InputError("takes only images of " + text(fixed) +
                             " px, so it does not run at the given size, " + text(*statedSize_) +
                             ". Give its own size, or export it at the other.");
        }
        return {fixed};
    }
    if (statedSize_) {
        return {*statedSize_};
    }
    // VGG also starts at stride 1, and is told from networks for small images by its bulk.
    constexpr std::size_t bulky = 100'000'000;
    std::vector<int> sides{224, 32, 28, 64, 96, 128, 256, 299, 384, 512};
    if (const int side = std::max(input.height, input.width); side > 0) {
        sides = {side};
    } else if (facts_.stem && facts_.stem->stride == 1 && facts_.parameters < bulky) {
        std::swap(sides[0], sides[facts_.stem->channels == 1 ? 2 : 1]);
    }
    std::vector<PixelSize> sizes;
    std::ranges::transform(sides, std::back_inserter(sizes), [](int side) { return PixelSize{side, side}; });
    return sizes;
}

std::vector<InputForm> Trial::formsToTry() const {
    const DeclaredInput& input = facts_.input;
    const std::vector<PixelSize> sizes = sizesToTry();
    const bool greyFirst = facts_.stem && facts_.stem->channels == 1;
    std::vector<InputForm> forms;
    for (const bool channelsLast : {false, true}) {
        if (input.channelsLast.value_or(channelsLast) != channelsLast) {
            continue;
        }
        for (const std::int64_t images : declaredOr(input.images, {2, 1, 4, 8, 16, 32})) {
            // Large fixed batches are rare and slow to try.
            const bool isLongShot = images > 2 && input.images == 0;
            for (const PixelSize size : std::span(sizes).first(isLongShot ? 1 : sizes.size())) {
                for (const auto channels :
                     declaredOr(input.channels, {greyFirst ? 1 : 3, greyFirst ? 3 : 1})) {
                    forms.push_back({images, channels, size, channelsLast});
                }
            }
        }
    }
    return forms;
}

InputForm Trial::findInputForm(const Attempt& attempt) {
    firstFailure_.clear();
    for (const InputForm& form : formsToTry()) {
        if (accepts(attempt, form)) {
            return form;
        }
    }
    const std::string start = "is " + facts_.format + " that does not run as an image classifier";
    if (facts_.input.height > 0 && facts_.input.width > 0) {
        throw InputError(start + " (" + firstFailure_ + "). Export a model that returns its logits.");
    }
    throw InputError(start + (statedSize_ ? " at the given size (" : " at any usual size (") + firstFailure_ +
                     "). If it is one, give the input size that it was exported with.");
}

at::Tensor asVectors(const at::Tensor& tensor, std::int64_t images) {
    if (!tensor.defined()) {
        return {};
    }
    // A squeeze() in the model takes the batch dimension away from a single image.
    const at::Tensor batched = images == 1 && tensor.dim() < 2 ? tensor.reshape({1, -1}) : tensor;
    if (batched.dim() == 0 || batched.size(0) != images || batched.numel() == 0 ||
        !batched.is_floating_point()) {
        return {};
    }
    const auto longDimensions =
        std::ranges::count_if(batched.sizes().slice(1), [](std::int64_t size) { return size > 1; });
    return longDimensions > 1 ? at::Tensor() : batched.reshape({images, -1}).to(at::kFloat);
}

} // namespace oodscope
