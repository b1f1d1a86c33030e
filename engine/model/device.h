#pragma once

#include "core/device_choice.h"

#include <c10/core/Device.h>

#include <string>

namespace oodscope {

/// Auto is the first GPU, or else the CPU. Throws InputError when a GPU is asked for by name and is not
/// there.
c10::Device resolveDevice(DeviceChoice choice);

std::string nameOf(c10::Device device);

} // namespace oodscope
