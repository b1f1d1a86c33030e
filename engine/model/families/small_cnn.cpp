// Six convolutions and a mean: the quickest network that still shows what a head does.
#include "model/families/family.h"
#include "model/families/named.h"

namespace oodscope {

Flow appendSmallCnn(Builder& builder) {
    Flow x = builder.input();
    std::int64_t number = 0;
    for (const std::int64_t width : {16, 16, 32, 32, 64, 64}) {
        ++number;
        x = builder.convolve(x, width, 3,
                             {.name = numbered("small_cnn.conv#", number),
                              .norm = Norm{numbered("small_cnn.bn#", number)},
                              .stride = number > 1 && width != x.channels ? 2 : 1,
                              .activation = Activation::Relu});
    }
    builder.network.title = "Small CNN";
    return builder.apply(x, Mean{});
}

std::optional<Backbone> readSmallCnn(Checkpoint& checkpoint, const StatedNetwork& /*stated*/) {
    if (!checkpoint.unwrapAt("small_cnn.conv1.")) {
        return std::nullopt;
    }
    Backbone backbone{.builder = Builder(Picture::channels), .usual = cifarByPixel, .isAllRelu = true};
    backbone.features = appendSmallCnn(backbone.builder);
    return backbone;
}

} // namespace oodscope
