#include "model/families/checkpoint.h"

#include <algorithm>

namespace oodscope {
namespace {

std::string textOf(const Shape& shape) {
    std::string text;
    for (const std::int64_t length : shape) {
        text += (text.empty() ? "" : ", ") + std::to_string(length);
    }
    return "[" + text + "]";
}

/// A head often sits beside the backbone, under only the outer wrappers.
std::string withoutWrappers(const std::string& name, std::string_view wrappers) {
    while (!name.starts_with(wrappers)) {
        wrappers.remove_suffix(1);
        wrappers = wrappers.substr(0, wrappers.rfind('.') + 1);
    }
    return name.substr(wrappers.size());
}

} // namespace

std::string numbered(std::string_view pattern, std::int64_t first, std::int64_t second) {
    std::string name(pattern);
    for (const std::int64_t number : {first, second}) {
        if (const std::size_t at = name.find('#'); at != std::string::npos) {
            name.replace(at, 1, std::to_string(number));
        }
    }
    return name;
}

InputError missingTensor(const std::string& name) {
    return InputError("the tensor " + name + " is missing");
}

InputError misshapenTensor(const std::string& name, const Shape& shape, const Shape& wanted) {
    return InputError("the tensor " + name + " has the shape " + textOf(shape) +
                      (wanted.empty() ? "" : " in place of " + textOf(wanted)));
}

Checkpoint::Checkpoint(const std::map<std::string, Shape>& shapes) {
    for (const auto& [name, shape] : shapes) {
        if (!name.ends_with("num_batches_tracked")) {
            entries_[name] = {name, shape};
        }
    }
}

bool Checkpoint::unwrapAt(std::string_view mark, std::string_view secondMark) {
    const auto marked = std::ranges::find_if(entries_, [&](const auto& entry) {
        const std::string& name = entry.first;
        const std::size_t at = name.find(mark);
        return at != std::string::npos && (at == 0 || name[at - 1] == '.') &&
               hasPrefix(name.substr(0, at).append(secondMark));
    });
    if (marked == entries_.end()) {
        return false;
    }
    const std::string wrappers = marked->first.substr(0, marked->first.find(mark));
    decltype(entries_) unwrapped;
    for (const auto& [name, entry] : entries_) {
        if (const std::string own = withoutWrappers(name, wrappers); !unwrapped.emplace(own, entry).second) {
            throw InputError("the tensor " + own + " is there twice");
        }
    }
    entries_ = std::move(unwrapped);
    return true;
}

void Checkpoint::ignore(std::string_view prefix) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

void Checkpoint::requireExactFit(const Network& network) const {
    for (const auto& [name, declared] : network.tensors) {
        const auto found = entries_.find(name);
        if (found == entries_.end()) {
            throw missingTensor(name);
        }
        if (found->second.shape != declared.shape) {
            throw misshapenTensor(name, found->second.shape, declared.shape);
        }
    }
    for (const auto& [name, entry] : entries_) {
        if (!network.tensors.contains(name)) {
            throw InputError("the tensor " + name + " has no place in it");
        }
    }
}

bool Checkpoint::hasPrefix(std::string_view prefix) const {
    const auto next = entries_.lower_bound(prefix);
    return next != entries_.end() && next->first.starts_with(prefix);
}

bool Checkpoint::hasEnding(std::string_view ending) const {
    return std::ranges::any_of(entries_, [&](const auto& entry) { return entry.first.ends_with(ending); });
}

std::int64_t Checkpoint::count(std::string_view pattern, std::int64_t first) const {
    std::int64_t found = 0;
    while (hasPrefix(numbered(pattern, first + found))) {
        ++found;
    }
    return found;
}

const Shape& Checkpoint::shapeOf(const std::string& name, std::size_t rank) const {
    const auto found = entries_.find(name);
    if (found == entries_.end()) {
        throw missingTensor(name);
    }
    const Shape& shape = found->second.shape;
    if (shape.size() != rank || std::ranges::count(shape, 0) > 0) {
        throw misshapenTensor(name, shape);
    }
    return shape;
}

std::int64_t Checkpoint::widthOf(const std::string& layer) const {
    const auto found = entries_.find(layer + ".weight");
    return shapeOf(layer + ".weight", found != entries_.end() && found->second.shape.size() == 4 ? 4 : 2)[0];
}

} // namespace oodscope
