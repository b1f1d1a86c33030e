#pragma once

#include "core/content_id.h"
#include "core/image_list.h"
#include "core/preprocessing.h"
#include "train/batch_source.h"

#include <functional>
#include <map>
#include <stop_token>

namespace oodscope {

/// Labelled images in memory, each with where it came from.
struct DecodedImages {
    TrainingImages images;
    std::vector<std::filesystem::path> files;
    std::vector<ContentId> contents;

    /// Moves out the images that `leaves` is true of, by their index before the move.
    DecodedImages extract(const std::function<bool(std::size_t)>& leaves);
};

/// Decodes the images whose folder has a class, on all cores. Folders with a negative class are passed over,
/// and whatever else cannot be used is added to `leftOut`.
DecodedImages decodeClasses(const ImageList& list, const std::map<std::string, std::int32_t>& classOfFolder,
                            const Preprocessing& preprocessing, std::vector<Problem>& leftOut,
                            const std::stop_token& stop);

} // namespace oodscope
