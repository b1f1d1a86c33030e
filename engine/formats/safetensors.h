#pragma once

#include "formats/byte_sink.h"
#include "formats/tensor_file.h"

#include <filesystem>

namespace oodscope {

/// Gives `sink` the file's bytes, in order. The tensors must be contiguous.
void serialiseSafetensors(const TensorFile& contents, const ByteSink& sink);
/// Replaces the file whole or not at all.
void writeSafetensors(const std::filesystem::path& file, const TensorFile& contents);

} // namespace oodscope
