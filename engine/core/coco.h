#pragma once

#include "core/box.h"

#include <filesystem>
#include <string>
#include <vector>

// COCO's two kinds of file, in memory.
namespace oodscope {

/// A key, never a position. 7, 7.0 and "7" are the same one.
struct CocoId {
    std::string text;
    bool isNumber = true; ///< How it is written back.
};

struct CocoAnnotations {
    struct Category {
        CocoId id;
        std::string name;
    };
    struct Image {
        CocoId id;
        std::string file;
        PixelSize size;             ///< 0 × 0 when it is not stated.
        std::vector<TrueBox> boxes; ///< Their classes are indices into `categories`.
    };

    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::vector<Category> categories; ///< In the order of their ids.
    std::vector<Image> images;
};

struct CocoResults {
    struct Image {
        std::string id;
        /// In order of falling score. Their classes are indices into `categoryIds`.
        std::vector<FoundBox> boxes;
    };

    std::filesystem::path path;
    std::vector<std::string> categoryIds;
    std::vector<Image> images;
};

} // namespace oodscope
