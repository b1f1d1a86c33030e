#pragma once

#include "model/exported/graph.h"

#include <span>

namespace oodscope {

/// Loads a TorchScript file, and freezes it on the device.
/// Throws an InputError whose message follows a file's name.
std::unique_ptr<ExportedGraph> openScriptGraph(std::span<const std::byte> archive, c10::Device device);

} // namespace oodscope
