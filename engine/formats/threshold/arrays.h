#pragma once

#include "core/decision_rule.h"
#include "formats/tensor_file.h"

#include <filesystem>

// The safetensors file beside a threshold file.
namespace oodscope {

/// What the JSON says of it.
struct ArraysReference {
    std::string name;
    std::string sha256;
};

/// Views of the model's check rows and of the state's bytes, which must outlive them.
TensorFile arraysOf(const ModelInfo& model, const FittedState& fitted);

/// The name comes from the contents, so that writing it can spoil no other file.
ArraysReference referenceTo(const TensorFile& arrays, const std::filesystem::path& thresholdFile);
/// Whether referenceTo() could have made it.
bool isNamedByItsHash(const ArraysReference& reference);
/// Whether it names a file in the folder itself, on any system.
bool isPlainFileName(std::string_view name);

/// Fills the check rows and the fitted state of a rule that has its layout. Throws InputError.
void readArrays(const std::filesystem::path& file, const std::string& sha256, DecisionRule& rule);

} // namespace oodscope
