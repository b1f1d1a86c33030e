#pragma once

#include "core/content_id.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace oodscope {

/// The named arrays that one forward pass leaves for an image. An array that the model lacks is empty.
struct ImageOutputs {
    std::span<const float> logits;
    std::span<const float> features; ///< The input of the last layer.
    std::span<const float> h;        ///< A DeConf head's dividend, by class.
    std::span<const float> g;        ///< Its divisor: one number.
    std::span<const float> unknown;  ///< A PROSER head's logit for the class "unknown": one number.
    std::span<const float> boxes;    ///< A detector's: see box_row.h.
};

/// A single logit z stands for two classes, with the logits (0, z).
constexpr std::size_t classesFromOutputs(std::size_t outputs) {
    return outputs == 1 ? 2 : outputs;
}

/// A detector gives the picture's size, and then the same number of boxes for every image.
struct BoxLayout {
    static constexpr std::size_t leadingValues = 2;
    static constexpr std::size_t valuesBeforeLayers = 7;

    std::size_t count = 0;
    std::size_t layers = 0; ///< Of the decoder, as far as they can be seen.
    std::size_t classes = 0;

    std::size_t boxWidth() const { return valuesBeforeLayers + layers; }
    std::size_t width() const { return count == 0 ? 0 : leadingValues + count * boxWidth(); }

    bool operator==(const BoxLayout&) const = default;
};

/// How those arrays lie, one after another, in an image's row of floats.
struct OutputLayout {
    std::size_t classes = 0;
    std::size_t features = 0;
    bool decomposed = false;
    bool hasUnknown = false;
    BoxLayout boxes; ///< A detector has these and perhaps features, but no `classes`.

    bool isDetector() const { return boxes.count > 0; }
    /// How many names a class list must have.
    std::size_t namedClasses() const { return classes + boxes.classes; }

    std::size_t rowWidth() const {
        return classes + features + (decomposed ? classes + 1 : 0) + (hasUnknown ? 1 : 0) + boxes.width();
    }

    /// In a chunk, the bytes of the image's ContentId follow each row.
    std::size_t storedWidth() const { return rowWidth() + sizeof(ContentId) / sizeof(float); }

    bool operator==(const OutputLayout&) const = default;

    ImageOutputs split(std::span<const float> row) const {
        const auto rest = row.subspan(classes + features);
        return {row.first(classes),
                row.subspan(classes, features),
                rest.first(decomposed ? classes : 0),
                decomposed ? rest.subspan(classes, 1) : rest.first(0),
                rest.last(hasUnknown ? 1 : 0),
                rest.last(boxes.width())};
    }
};

/// The rows of several images. Immutable, and cheap to copy: `owner` keeps the memory or the mapping alive.
struct OutputChunk {
    std::shared_ptr<const void> owner;
    std::span<const float> values;
};

struct RowLocation {
    std::uint32_t chunk = 0;
    std::uint32_t row = 0;
};

inline std::span<const float> rowAt(std::span<const OutputChunk> chunks, RowLocation location,
                                    const OutputLayout& layout) {
    return chunks[location.chunk].values.subspan(location.row * layout.storedWidth(), layout.rowWidth());
}

} // namespace oodscope
