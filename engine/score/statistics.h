#pragma once

#include "core/fitted_state.h"

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

namespace oodscope {

/// The named arrays that a score has fitted. Threshold files store them under these names.
class Statistics {
public:
    Statistics() = default;
    explicit Statistics(const FittedState& state);
    /// Shares the arrays' memory.
    FittedState state() const;

    bool empty() const { return arrays_.empty(); }
    bool has(const std::string& name) const { return arrays_.contains(name); }
    /// Throws an InputError when it is missing, as it can be from a file.
    const at::Tensor& operator[](const std::string& name) const;
    double number(const std::string& name) const;

    void set(const std::string& name, const at::Tensor& array) { arrays_[name] = array.contiguous(); }
    void set(const std::string& name, double number);
    /// Takes over all of another's arrays and notes.
    void include(const Statistics& other);

    /// Sentences on what was chosen or left out.
    const std::string& note() const { return note_; }
    void addNote(const std::string& sentence);

private:
    std::map<std::string, at::Tensor> arrays_;
    std::string note_;
};

} // namespace oodscope
