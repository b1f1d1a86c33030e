#pragma once

#include "formats/input_file.h"
#include "formats/tensor_file.h"

#include <string_view>

namespace oodscope {

bool startsAsSafetensors(std::string_view head);
/// Throws FileFault.
TensorFile readSafetensors(const InputFile& file);

} // namespace oodscope
