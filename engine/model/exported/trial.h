#pragma once

#include "core/picture.h"
#include "model/exported/graph.h"

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <stop_token>

namespace oodscope {

struct InputForm {
    std::int64_t images = 2;
    std::int64_t channels = 3;
    PixelSize size;
    bool channelsLast = false; ///< The order of its dimensions, as against their order in memory.
    at::MemoryFormat memory = at::MemoryFormat::Contiguous;

    /// From images × channels × height × width to what the model takes.
    at::Tensor arrange(const at::Tensor& batch) const;
};

/// Tries a model on made-up images.
class Trial {
public:
    /// Runs the model on an arranged batch, and throws if it gives nothing of use.
    using Attempt = std::function<void(const at::Tensor&)>;

    Trial(const GraphFacts& facts, std::optional<PixelSize> statedSize, std::stop_token stop);

    /// Not yet arranged.
    at::Tensor noise(const InputForm& form) const;
    bool accepts(const Attempt& attempt, const InputForm& form);
    /// The likeliest that the model accepts. Throws an InputError whose message follows a file's name.
    InputForm findInputForm(const Attempt& attempt);

private:
    std::vector<PixelSize> sizesToTry() const;
    std::vector<InputForm> formsToTry() const;

    const GraphFacts& facts_;
    std::optional<PixelSize> statedSize_;
    std::stop_token stop_;
    at::Generator generator_;
    std::string firstFailure_;
};

/// As images × length, or undefined when it has another shape.
at::Tensor asVectors(const at::Tensor& tensor, std::int64_t images);

} // namespace oodscope
