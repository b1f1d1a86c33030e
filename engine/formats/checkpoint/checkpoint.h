#pragma once

#include "formats/input_file.h"
#include "formats/tensor_file.h"
#include "formats/zip_reader.h"

namespace oodscope {

/// What torch.save writes since PyTorch 1.6. `root` is the archive's one folder, with its slash.
/// Throws FileFault.
TensorFile readZipCheckpoint(const ZipReader& archive, const std::string& root);

bool startsAsLegacyCheckpoint(std::string_view head);
/// What it wrote before: five pickles, then the storages. Throws FileFault.
TensorFile readLegacyCheckpoint(const InputFile& file);

} // namespace oodscope
