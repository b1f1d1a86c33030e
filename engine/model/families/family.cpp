#include "model/families/family.h"

namespace oodscope {

Activation activationOf(const StatedNetwork& stated, Activation usual) {
    static const std::map<std::string, Activation> byName{{"relu", Activation::Relu},
                                                          {"relu6", Activation::Relu6},
                                                          {"silu", Activation::Silu},
                                                          {"swish", Activation::Silu},
                                                          {"gelu", Activation::Gelu},
                                                          {"gelu_python", Activation::Gelu},
                                                          {"gelu_new", Activation::TanhGelu},
                                                          {"gelu_fast", Activation::TanhGelu},
                                                          {"gelu_pytorch_tanh", Activation::TanhGelu}};
    if (stated.activation.empty()) {
        return usual;
    }
    const auto found = byName.find(stated.activation);
    if (found == byName.end()) {
        throw InputError("its configuration asks for the activation " + stated.activation);
    }
    return found->second;
}

} // namespace oodscope
