#include "pipeline/training/data.h"

#include "core/error.h"
#include "pipeline/training/decoding.h"
#include "pipeline/work/set_parts.h"

#include <cmath>
#include <format>
#include <unordered_set>

namespace oodscope {
namespace {

std::vector<std::size_t> imagesByClass(const TrainingImages& images, std::size_t classes) {
    std::vector<std::size_t> counts(classes);
    for (const std::int64_t label : images.labels) {
        ++counts[label];
    }
    return counts;
}

/// By content alone, so that copies stay together and every model of a folder has the same images kept from
/// it, whatever its seed. A class that would lose all its images loses none.
DecodedImages splitOffValidation(DecodedImages& all, double share, std::size_t classes) {
    constexpr std::uint64_t parts = 10'000;
    constexpr std::uint64_t seed = 0x7472;
    const auto isChosen = [&](std::size_t index) {
        return static_cast<double>(partOf(all.contents[index], parts, seed)) < share * parts;
    };
    std::vector<bool> keepsSome(classes);
    for (std::size_t index = 0; index < all.indices.size(); ++index) {
        if (!isChosen(index)) {
            keepsSome[all.images.labels[index]] = true;
        }
    }
    return all.extract(
        [&](std::size_t index) { return isChosen(index) && keepsSome[all.images.labels[index]]; });
}

/// The mean and std of these images, to four places.
PreprocessingChoices statisticsOf(const TrainingImages& images) {
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
    const auto count = static_cast<double>(images.labels.size() * images.size.area());
    PreprocessingChoices measured{.mean = ChannelValues{}, .std = ChannelValues{}};
    for (std::size_t channel = 0; channel < Picture::channels; ++channel) {
        std::uint64_t sum = 0;
        std::uint64_t squares = 0;
        for (std::size_t at = channel; at < images.pixels.size(); at += Picture::channels) {
            const std::uint64_t level = images.pixels[at];
            sum += level;
            squares += level * level;
        }
        const double mean = static_cast<double>(sum) / count;
        // A channel that never varies is left at one grey level's spread.
        const double variance = std::max(static_cast<double>(squares) / count - mean * mean, 1.0);
        measured.mean->at(channel) = rounded(mean / 255);
        measured.std->at(channel) = rounded(std::sqrt(variance) / 255);
    }
    return measured;
}

std::vector<std::uint32_t> sampleOf(const std::vector<std::uint32_t>& images) {
    const std::size_t count = std::min<std::size_t>(images.size(), 5000);
    std::vector<std::uint32_t> sample(count);
    for (std::size_t index = 0; index < count; ++index) {
        sample[index] = images[index * images.size() / count];
    }
    return sample;
}

void noteScarceClasses(TrainingData& data, const ClassList& classes) {
    constexpr std::size_t few = 5;
    const std::vector<std::size_t> counts = imagesByClass(data.training, classes.size());
    const auto fewest = std::ranges::min_element(counts);
    const std::string& name = classes[fewest - counts.begin()].shown;
    if (*fewest == 0) {
        throw InputError("No image of the class " + name + " can be read. Mend or remove its folder.");
    }
    if (const auto scarce = std::ranges::count_if(counts, [](std::size_t count) { return count < few; });
        scarce > 0) {
        data.notes.push_back(
            std::format("The class {} has only {} to train on, and will hardly be learnt.{}", name,
                        *fewest == 1 ? "one image" : std::format("{} images", *fewest),
                        scarce > 1 ? std::format(" {} classes have fewer than {}.", scarce, few) : ""));
    }
}

} // namespace

SetSetup setOf(const char* name, Role role, const ImageList& list, const std::vector<std::uint32_t>& images) {
    ImageMask mask(list.size());
    for (const std::uint32_t index : images) {
        mask[index] = true;
    }
    return {.name = name,
            .role = role,
            .source = SetSetup::Source::Part,
            .ownsProblems = false,
            .root = list.root,
            .images = std::make_shared<const ImageList>(partOf(list, mask, true))};
}

void requireRoomFor(std::size_t images, PixelSize size) {
    constexpr std::size_t mostGibibytes = 16;
    if (images * size.area() * Picture::channels > mostGibibytes << 30) {
        throw InputError(
            std::format("Training keeps its images in memory, and these would take more than the limit of "
                        "{} GiB. Use fewer images or a smaller size.",
                        mostGibibytes));
    }
}

SetSetup unknownSetOf(const TrainingSetup& setup) {
    const auto unknownIn = [&](const ImageList& list) {
        std::vector<std::uint32_t> images;
        for (std::uint32_t index = 0; index < list.size(); ++index) {
            if (setup.classOf(list, index) == TrainingSetup::unknownClass) {
                images.push_back(index);
            }
        }
        return setOf("unknown classes", Role::Ood, list, images);
    };
    const SetSetup validating = unknownIn(setup.validationList ? *setup.validationList : setup.list);
    return validating.images->size() > 0 ? validating : unknownIn(setup.list);
}

TrainingData loadTrainingData(const TrainingSetup& setup, const TrainingRequest& request,
                              const std::stop_token& stop) {
    requireRoomFor(setup.list.size() + (setup.validationList ? setup.validationList->size() : 0),
                   setup.preprocessing.size);
    TrainingData data{.preprocessing = setup.preprocessing};
    const auto decode = [&](const ImageList& list) { return decodeClasses(list, setup, data.leftOut, stop); };
    DecodedImages training = decode(setup.list);
    DecodedImages validation = setup.validationList ? decode(*setup.validationList)
                                                    : splitOffValidation(training, request.validationShare,
                                                                         setup.config.classes.size());
    if (setup.validationList) {
        const std::unordered_set seen(training.contents.begin(), training.contents.end());
        const std::size_t copies =
            validation.extract([&](std::size_t index) { return seen.contains(validation.contents[index]); })
                .indices.size();
        if (validation.indices.empty()) {
            throw InputError("The validation folder needs images of its own, in sub-folders named as those "
                             "of the classes.");
        }
        if (copies > 0) {
            data.notes.push_back(
                std::format("Validation images that are also training images are left out: {}.", copies));
        }
    }
    data.training = std::move(training.images);
    data.validation = std::move(validation.images);
    data.sets = {setOf("training sample", Role::Fit, setup.list, sampleOf(training.indices)),
                 setOf("validation", Role::Id, setup.validationList ? *setup.validationList : setup.list,
                       validation.indices),
                 unknownSetOf(setup)};
    data.unknownImages = data.sets.back().images->size();
    std::erase_if(data.sets, [](const SetSetup& set) { return set.images->size() == 0; });
    noteScarceClasses(data, setup.config.classes);
    if (request.origin() == Origin::Scratch) {
        data.preprocessing =
            request.preprocessing.over(statisticsOf(data.training)).appliedTo(setup.preprocessing);
    }
    return data;
}

} // namespace oodscope
