#pragma once

#include "formats/tensor_file.h"

#include <filesystem>

namespace oodscope {

/// The tensors must be contiguous. Replaces the file whole or not at all.
void writeSafetensors(const std::filesystem::path& file, const TensorFile& contents);

} // namespace oodscope
