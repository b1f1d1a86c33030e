#pragma once

#include <array>
#include <string_view>

namespace oodscope {

/// A network that can be trained from scratch.
struct Architecture {
    std::string_view name;
    std::string_view title;
    int usualSide = 32; ///< Of its input, in pixels.
};

inline constexpr auto architectures =
    std::to_array<Architecture>({{"cnn", "Small CNN"},
                                 {"resnet8", "ResNet-8"},
                                 {"resnet14", "ResNet-14"},
                                 {"resnet20", "ResNet-20"},
                                 {"resnet32", "ResNet-32"},
                                 {"resnet44", "ResNet-44"},
                                 {"resnet56", "ResNet-56"},
                                 {"resnet110", "ResNet-110"},
                                 {"resnet18-cifar", "ResNet-18 for small images"},
                                 {"resnet34-cifar", "ResNet-34 for small images"},
                                 {"wrn-16-2", "WideResNet-16-2"},
                                 {"wrn-16-4", "WideResNet-16-4"},
                                 {"wrn-40-2", "WideResNet-40-2"},
                                 {"wrn-28-10", "WideResNet-28-10"},
                                 {"densenet-bc-40", "DenseNet-BC-40"},
                                 {"densenet-bc-100", "DenseNet-BC-100"},
                                 {"resnet18", "ResNet-18 for photos", 224},
                                 {"resnet34", "ResNet-34 for photos", 224},
                                 {"resnet50", "ResNet-50 for photos", 224}});

/// Throws an InputError that lists them.
const Architecture& architectureCalled(std::string_view name);

} // namespace oodscope
