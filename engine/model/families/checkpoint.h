#pragma once

#include "core/error.h"
#include "model/network.h"

#include <string_view>

namespace oodscope {

/// The pattern with its # marks replaced by the numbers, in turn.
std::string numbered(std::string_view pattern, std::int64_t first, std::int64_t second = 0);

/// These messages are clauses, which recognise() puts into a sentence.
InputError missingTensor(const std::string& name);
InputError misshapenTensor(const std::string& name, const Shape& shape, const Shape& wanted = {});

/// A state dict's names and shapes, from which a family works out its network.
class Checkpoint {
public:
    struct Entry {
        std::string storedName;
        Shape shape;
    };

    explicit Checkpoint(const std::map<std::string, Shape>& shapes);

    /// Whether names start with each of the marks, behind whatever a wrapper such as DataParallel,
    /// torch.compile or Lightning has put before them. If so, the names lose that from now on.
    bool unwrapAt(std::string_view mark, std::string_view secondMark = {});
    /// Drops the tensors that start so, which play no part in the outputs.
    void ignore(std::string_view prefix);

    bool hasPrefix(std::string_view prefix) const;
    bool hasEnding(std::string_view ending) const;
    /// How many numbers in a row, from `first`, make the pattern a prefix.
    std::int64_t count(std::string_view pattern, std::int64_t first = 0) const;

    /// These throw when the tensor is missing or of another rank.
    const Shape& shapeOf(const std::string& name, std::size_t rank) const;
    const Shape& kernelOf(const std::string& layer) const { return shapeOf(layer + ".weight", 4); }
    /// Of a convolution or a linear layer.
    std::int64_t widthOf(const std::string& layer) const;
    /// One for a network that takes grey images, and otherwise three.
    std::int64_t inputChannelsOf(const std::string& layer) const { return kernelOf(layer)[1] == 1 ? 1 : 3; }

    /// Throws unless its tensors are just those that the network declares.
    void requireExactFit(const Network& network) const;

    const std::map<std::string, Entry, std::less<>>& entries() const { return entries_; }

private:
    std::map<std::string, Entry, std::less<>> entries_;
};

} // namespace oodscope
