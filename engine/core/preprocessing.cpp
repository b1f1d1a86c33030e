#include "core/preprocessing.h"

#include "core/error.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace oodscope {
namespace {

void validate(const Preprocessing& settings) {
    const auto [shorter, longer] = std::minmax(settings.size.width, settings.size.height);
    if (shorter < 1 || longer > Preprocessing::largestSide) {
        throw InputError("The input size must be from 1 to " + std::to_string(Preprocessing::largestSide) +
                         " pixels.");
    }
    if (!(settings.crop >= 0.1 && settings.crop <= 1)) {
        throw InputError("The crop must be from 0.1 to 1.");
    }
    if (!std::ranges::all_of(settings.mean, [](double mean) { return mean >= 0 && mean <= 1; })) {
        throw InputError("The mean must be from 0 to 1. Divide values in 0..255 by 255.");
    }
    if (!std::ranges::all_of(settings.std, [](double spread) { return spread > 0 && spread <= 1; })) {
        throw InputError("The std must be above 0 and at most 1. Divide values in 0..255 by 255.");
    }
}

std::string listed(const ChannelValues& values) {
    return exactText(values[0]) + "," + exactText(values[1]) + "," + exactText(values[2]);
}

} // namespace

PixelSize inputSizeFor(PixelSize picture, const Preprocessing& preprocessing) {
    if (preprocessing.resize != Resize::Within) {
        return preprocessing.size;
    }
    // As transformers rounds: the shorter side to the nearest pixel, and the longer one down.
    const auto [shortest, longest] = std::minmax(preprocessing.size.width, preprocessing.size.height);
    const auto [shorter, longer] = std::minmax(picture.width, picture.height);
    const bool isCapped = static_cast<double>(longer) / shorter * shortest > longest;
    const double exact = isCapped ? static_cast<double>(longest) * shorter / longer : shortest;
    const int newShorter = std::max(1, static_cast<int>(std::lrint(exact)));
    const int newLonger =
        std::min(longest, newShorter == shorter ? longer : static_cast<int>(exact * longer / shorter));
    return picture.width < picture.height ? PixelSize{newShorter, newLonger}
                                          : PixelSize{newLonger, newShorter};
}

Preprocessing usualPreprocessing(PixelSize size) {
    constexpr int largestSmallSide = 96;
    Preprocessing usual{.size = size};
    if (std::max(size.width, size.height) <= largestSmallSide) {
        usual.crop = 1;
    }
    return usual;
}

PreprocessingChoices PreprocessingChoices::allOf(const Preprocessing& preprocessing) {
    return {preprocessing.size, preprocessing.resize, preprocessing.crop, preprocessing.interpolation,
            preprocessing.mean, preprocessing.std,    preprocessing.bgr,  preprocessing.boxClasses};
}

Preprocessing PreprocessingChoices::appliedTo(Preprocessing base) const {
    base.size = size.value_or(base.size);
    base.resize = resize.value_or(base.resize);
    base.crop = crop.value_or(base.crop);
    base.interpolation = interpolation.value_or(base.interpolation);
    base.mean = mean.value_or(base.mean);
    base.std = std.value_or(base.std);
    base.bgr = bgr.value_or(base.bgr);
    base.boxClasses = boxClasses ? boxClasses : base.boxClasses;
    validate(base);
    return base;
}

PreprocessingChoices PreprocessingChoices::over(const PreprocessingChoices& weaker) const {
    const auto either = [](const auto& first, const auto& second) { return first ? first : second; };
    return {either(size, weaker.size), either(resize, weaker.resize),
            either(crop, weaker.crop), either(interpolation, weaker.interpolation),
            either(mean, weaker.mean), either(std, weaker.std),
            either(bgr, weaker.bgr),   either(boxClasses, weaker.boxClasses)};
}

std::string describe(const Preprocessing& preprocessing) {
    std::ostringstream line;
    line << preprocessing.size.height << "x" << preprocessing.size.width << " px, "
         << resizeNames.at(static_cast<std::size_t>(preprocessing.resize));
    if (cutsCentre(preprocessing.resize)) {
        line << " " << exactText(preprocessing.crop);
    }
    line << ", " << interpolationNames.at(static_cast<std::size_t>(preprocessing.interpolation)) << ", mean "
         << listed(preprocessing.mean) << ", std " << listed(preprocessing.std)
         << (preprocessing.bgr ? ", BGR" : ", RGB");
    if (preprocessing.boxClasses) {
        line << ", " << boxClassesNames.at(static_cast<std::size_t>(*preprocessing.boxClasses)) << " classes";
    }
    return line.str();
}

} // namespace oodscope
