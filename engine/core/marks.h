#pragma once

#include "core/image_list.h"

#include <array>
#include <optional>
#include <unordered_map>

namespace oodscope {

enum class Decision : std::uint8_t { Keep, Drop, Relabel };

/// Indexed by the enumeration's values.
inline constexpr std::array<std::string_view, 3> decisionNames{"keep", "drop", "relabel"};

struct Mark {
    Decision decision = Decision::Keep;
    std::string label; ///< The new one, by name, so that it outlasts the model.

    bool operator==(const Mark&) const = default;
};

/// By homeOf() the image.
using Marks = std::unordered_map<std::string, Mark>;

/// With no mark, the image's is taken away.
using MarkEdits = std::vector<std::pair<std::string, std::optional<Mark>>>;

inline const std::filesystem::path& homeOf(const ImageList& list) {
    return list.formerRoot.empty() ? list.root : list.formerRoot;
}

/// The path that an image is known by, in marks and in the cache. It stays when its folder moves.
inline std::filesystem::path homeOf(const ImageList& list, std::size_t index) {
    return homeOf(list) / list.paths[index];
}

/// Null for none.
inline const Mark* markOf(const Marks& marks, const ImageList& list, std::size_t index) {
    const auto found = marks.empty() ? marks.end() : marks.find(homeOf(list, index).native());
    return found == marks.end() ? nullptr : &found->second;
}

inline void applyEdits(Marks& marks, const MarkEdits& edits) {
    for (const auto& [home, mark] : edits) {
        if (mark) {
            marks[home] = *mark;
        } else {
            marks.erase(home);
        }
    }
}

} // namespace oodscope
