#include "model/families/named.h"

#include "core/architectures.h"
#include "model/families/resnet.h"
#include "model/heads.h"

namespace oodscope {

Network namedNetwork(std::string_view name, const Head& head) {
    const std::string known(architectureCalled(name).name);
    if (known.starts_with("resnet")) {
        return buildResNet(namedResNet(name, head));
    }
    constexpr std::int64_t growth = 12;
    const auto numberAfter = [&](std::size_t hyphen) { return std::stoll(known.substr(hyphen + 1)); };
    Builder builder(Picture::channels);
    const Flow features =
        known == "cnn" ? appendSmallCnn(builder)
        : known.starts_with("wrn")
            ? appendWideResNet(builder, numberAfter(known.find('-')), numberAfter(known.rfind('-')))
            : appendDenseNetBc(builder, numberAfter(known.rfind('-')), growth);
    attachHead(builder.network, head, features.channels);
    return std::move(builder.network);
}

} // namespace oodscope
