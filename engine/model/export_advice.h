#pragma once

#include <string_view>

namespace oodscope {

inline constexpr std::string_view exportAdvice = " To use it, export it from Python as ONNX or TorchScript: "
                                                 "torch.jit.trace(model.eval(), example).save(\"model.pt\").";

} // namespace oodscope
