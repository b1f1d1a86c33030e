#pragma once

#include "core/preprocessing.h"

#include <filesystem>
#include <mutex>
#include <variant>

namespace oodscope {

/// What the lab starts from. Any thread may use it.
class LabImage {
public:
    /// Noise is drawn at each model's input size, since resizing would smooth it.
    struct Noise {};
    using Source = std::variant<std::filesystem::path, Picture, Noise>;

    LabImage(std::string name, Source source) : name_(std::move(name)), source_(std::move(source)) {}

    const std::string& name() const { return name_; }
    /// The pixels that scoring would give the model. A file is read once for each preprocessing. Throws
    /// InputError with a sentence.
    Picture inputFor(const Preprocessing& preprocessing) const;

private:
    std::string name_;
    Source source_;
    mutable std::mutex mutex_;
    mutable std::vector<std::pair<Preprocessing, Picture>> inputs_;
};

} // namespace oodscope
