// The defaults and meanings are those of transformers' image_processing_*.py.
#include "formats/hub_settings.h"

#include <algorithm>
#include <cctype>

namespace oodscope::hub {
namespace {

enum class Rule : std::uint8_t {
    Square,   ///< A bare number in `size` is both sides.
    Shorter,  ///< It is the shorter side.
    ConvNext, ///< It is the side of the crop, which is crop_pct of the shorter side; from 384 on, both sides.
    Detr,     ///< It is the shorter side, unless the longer would pass max_size.
};

constexpr int bilinear = 2;
constexpr int bicubic = 3;
constexpr ChannelValues halves{0.5, 0.5, 0.5};
constexpr ChannelValues imageNetMean = Preprocessing().mean;
constexpr ChannelValues imageNetStd = Preprocessing().std;
constexpr ChannelValues clipMean{0.48145466, 0.4578275, 0.40821073};
constexpr ChannelValues clipStd{0.26862954, 0.26130258, 0.27577711};

struct Processor {
    std::string_view name;
    /// The model types that use it when the file names none, each between spaces.
    std::string_view modelTypes;
    Rule rule;
    int size;
    int resample;
    bool crops = false;
    ChannelValues mean = halves;
    ChannelValues std = halves;
};

constexpr int usualCropSide = 224;
constexpr std::array processors{
    Processor{"vit", " vit swin swinv2 vit_mae vit_msn ", Rule::Square, 224, bilinear},
    Processor{"deit", " deit ", Rule::Square, 256, bicubic, true},
    Processor{"beit", " beit data2vec-vision ", Rule::Square, 224, bicubic},
    Processor{"convnext", " convnext convnextv2 resnet regnet cvt ", Rule::ConvNext, 384, bicubic},
    Processor{"bit", " bit dinov2 dinov2_with_registers focalnet ", Rule::Shorter, 224, bicubic, true,
              clipMean, clipStd},
    Processor{"clip", " clip ", Rule::Shorter, 224, bicubic, true, clipMean, clipStd},
    Processor{"detr", " detr ", Rule::Detr, 800, bilinear, false, imageNetMean, imageNetStd},
    Processor{"deformabledetr", " deformable_detr ", Rule::Detr, 800, bilinear, false, imageNetMean,
              imageNetStd},
    Processor{"conditionaldetr", " conditional_detr ", Rule::Detr, 800, bilinear, false, imageNetMean,
              imageNetStd},
    Processor{"siglip", " siglip ", Rule::Square, 224, bicubic},
    Processor{"mobilenetv1", " mobilenet_v1 ", Rule::Shorter, 256, bilinear, true},
    Processor{"mobilenetv2", " mobilenet_v2 ", Rule::Shorter, 256, bilinear, true}};

const Processor* processorOf(const Json& settings, const std::string& modelType) {
    auto name = valueOf(settings, "image_processor_type",
                        valueOf<std::string>(settings, "feature_extractor_type", ""));
    name = name.substr(0, std::min(name.find("ImageProcessor"), name.find("FeatureExtractor")));
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const auto* found = std::ranges::find_if(processors, [&](const Processor& processor) {
        return name.empty() ? processor.modelTypes.find(" " + modelType + " ") != std::string_view::npos
                            : processor.name == name;
    });
    return found == processors.end() ? nullptr : found;
}

struct Extent {
    PixelSize size;
    bool isShorterSide = false;
};

Extent extentIn(const Json& settings, const char* key, int usual, bool numberIsShorterSide) {
    const Json* stated = setting(settings, key);
    if (!stated || stated->is_number()) {
        const int side = countIn(settings, key).value_or(usual);
        return {{side, side}, numberIsShorterSide};
    }
    if (const auto shorter = countIn(*stated, "shortest_edge");
        shorter && !setting(*stated, "longest_edge")) {
        return {{*shorter, *shorter}, true};
    }
    if (const auto height = countIn(*stated, "height"), width = countIn(*stated, "width"); height && width) {
        return {{.width = *width, .height = *height}};
    }
    if (stated->is_array() && stated->size() == 2) {
        if (const auto sides = valueOf(settings, key, std::vector<double>());
            std::ranges::all_of(sides, isSide)) {
            return {{.width = static_cast<int>(sides[1]), .height = static_cast<int>(sides[0])}};
        }
    }
    throw cannotHonour("a kind of " + inQuotes(key));
}

/// None where it is one fixed size.
std::optional<PixelSize> boundsIn(const Json& settings, const Processor& processor) {
    const Json* size = setting(settings, "size");
    if (!size || size->is_number()) {
        constexpr int usualLongest = 1333;
        return PixelSize{countIn(settings, "max_size").value_or(usualLongest),
                         countIn(settings, "size").value_or(processor.size)};
    }
    const auto shortest = countIn(*size, "shortest_edge");
    const auto longest = countIn(*size, "longest_edge");
    return shortest && longest ? std::optional(PixelSize{*longest, std::min(*shortest, *longest)})
                               : std::nullopt;
}

PreprocessingChoices resizingIn(const Json& settings, const Processor& processor) {
    if (const auto bounds = processor.rule == Rule::Detr ? boundsIn(settings, processor) : std::nullopt) {
        return {.size = bounds, .resize = Resize::Within};
    }
    const Extent resized = extentIn(settings, "size", processor.size, processor.rule != Rule::Square);
    const PreprocessingChoices stretched{.size = resized.size, .resize = Resize::Stretch};
    const bool crops = valueOf(settings, "do_center_crop", processor.crops);
    if (processor.rule == Rule::ConvNext && resized.isShorterSide && !crops) {
        constexpr int firstStretchedSide = 384;
        return resized.size.width >= firstStretchedSide
                   ? stretched
                   : PreprocessingChoices{resized.size, Resize::FloorCrop,
                                          valueOf(settings, "crop_pct", 0.875)};
    }
    const PixelSize kept = crops ? extentIn(settings, "crop_size", usualCropSide, false).size : resized.size;
    if (!resized.isShorterSide && kept == resized.size) {
        return stretched;
    }
    if (!crops || processor.rule == Rule::ConvNext || kept.width > resized.size.width ||
        kept.width * resized.size.height != kept.height * resized.size.width) {
        throw cannotHonour(crops ? "a crop of another shape than its size, or larger"
                                 : "images of any shape");
    }
    return {kept, resized.isShorterSide ? Resize::FloorCrop : Resize::Squash,
            static_cast<double>(kept.width) / resized.size.width};
}

} // namespace

PreprocessingChoices transformersPreprocessing(const Json& processor, const std::string& modelType) {
    const Processor* known = processorOf(processor, modelType);
    // Other processors have rules of their own, so nothing in their files can be taken as stated.
    if (known == nullptr) {
        return {};
    }
    PreprocessingChoices choices =
        valueOf(processor, "do_resize", true) ? resizingIn(processor, *known) : PreprocessingChoices{};
    const auto resample = valueOf<double>(processor, "resample", known->resample);
    if (resample != bilinear && resample != bicubic) {
        throw cannotHonour("a resample other than bilinear or bicubic");
    }
    choices.interpolation = resample == bilinear ? Interpolation::Bilinear : Interpolation::Bicubic;
    choices.bgr = false;

    const bool normalises = valueOf(processor, "do_normalize", true);
    choices.mean = normalises ? channelValues(processor, "image_mean", known->mean) : ChannelValues{0, 0, 0};
    choices.std = normalises ? channelValues(processor, "image_std", known->std) : ChannelValues{1, 1, 1};
    // The mean and std are in the units that rescaling leaves.
    const double white =
        255 * (valueOf(processor, "do_rescale", true) ? valueOf(processor, "rescale_factor", 1.0 / 255) : 1);
    for (std::size_t channel = 0; channel < Picture::channels; ++channel) {
        choices.mean->at(channel) /= white;
        choices.std->at(channel) /= white;
    }
    return inRange(choices);
}

} // namespace oodscope::hub
