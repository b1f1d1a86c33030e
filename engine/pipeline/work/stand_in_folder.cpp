#include "pipeline/work/stand_in_folder.h"

#include "core/error.h"
#include "images/encode.h"
#include "images/scan.h"
#include "images/stand_ins.h"
#include "pipeline/inspection.h"
#include "pipeline/work/temporary_folder.h"

#include <format>

namespace oodscope {
namespace {

constexpr std::size_t imageCount = 300;

struct StandInFolder {
    TemporaryFolder folder{"stand-in"};
    ImageList list;
};

/// At this size the preprocessing only crops, and so does not smooth the noise.
Preprocessing uncropped(Preprocessing preprocessing) {
    if (cutsCentre(preprocessing.resize)) {
        const auto grown = [&](int side) {
            return std::min(static_cast<int>(side / preprocessing.crop), Preprocessing::largestSide);
        };
        preprocessing.size = {grown(preprocessing.size.width), grown(preprocessing.size.height)};
        preprocessing.crop = 1;
    }
    return preprocessing;
}

std::vector<std::filesystem::path> sampleOf(std::span<const ImageList* const> lists,
                                            std::mt19937_64& random) {
    std::vector<std::pair<const ImageList*, std::size_t>> all;
    for (const ImageList* list : lists) {
        for (std::size_t index = 0; index < list->size(); ++index) {
            all.emplace_back(list, index);
        }
    }
    std::ranges::shuffle(all, random);
    std::vector<std::filesystem::path> files;
    for (const auto& [list, index] : std::span(all).first(std::min(all.size(), imageCount))) {
        files.push_back(list->root / list->paths[index]);
    }
    return files;
}

} // namespace

std::shared_ptr<const ImageList> generateStandIn(StandIn kind, const Preprocessing& preprocessing,
                                                 std::span<const ImageList* const> idLists,
                                                 const std::stop_token& stop) {
    const auto made = std::make_shared<StandInFolder>();
    const Preprocessing canvas = uncropped(preprocessing);
    std::mt19937_64 random(static_cast<std::uint64_t>(kind));
    std::size_t written = 0;
    const auto write = [&](Picture picture) {
        throwIfStopped(stop);
        writePng(made->folder.path() / std::format("{:03}.png", written++), std::move(picture));
    };
    if (kind == StandIn::ShuffledPatches) {
        for (const std::filesystem::path& file : sampleOf(idLists, random)) {
            try {
                write(shuffledPatches(loadModelInput(file, canvas), random));
            } catch (const InputError&) { // NOLINT(bugprone-empty-catch): its own set lists it.
            }
        }
        if (written == 0) {
            throw InputError("Shuffled patches are cut from ID images. Add an id set first.");
        }
    } else {
        while (written < imageCount) {
            write((kind == StandIn::UniformNoise ? uniformNoise : gaussianNoise)(canvas.size, random));
        }
    }
    made->list = scanFolder(made->folder.path(), stop);
    return {made, &made->list};
}

} // namespace oodscope
