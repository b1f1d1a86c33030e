#pragma once

#include "core/error.h"
#include "images/decode.h"
#include "tests/support/test_support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace oodscope::test {

inline QJsonArray casesIn(const std::filesystem::path& file) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(readFile(fixture(file)))).array();
}

inline PixelSize sizeIn(const QJsonValue& pair) {
    return {pair[0].toInt(), pair[1].toInt()};
}

inline Picture decoded(const std::filesystem::path& file) {
    Picture copy;
    withPicture(file, [&](const Picture& picture) { copy = picture; });
    return copy;
}

/// Empty when the file decodes.
inline QString failureOf(const std::filesystem::path& file) {
    try {
        decoded(file);
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

/// The same as in the fixtures' generator.
inline Picture pattern(PixelSize size) {
    Picture picture{size, {}};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            for (int channel = 0; channel < Picture::channels; ++channel) {
                picture.rgb.push_back(
                    (x * (7 + channel) + y * (13 - 3 * channel) + x * y % 11 * 5 + channel * 80) % 256);
            }
        }
    }
    return picture;
}

struct Difference {
    int largest = 0;
    double mean = 0;
};

/// In levels. Pictures of different sizes are as far apart as can be.
inline Difference differenceOf(const Picture& first, const Picture& second) {
    if (first.size != second.size || first.rgb.size() != second.rgb.size()) {
        return {255, 255};
    }
    Difference difference;
    for (std::size_t index = 0; index < first.rgb.size(); ++index) {
        const int gap = std::abs(first.rgb[index] - second.rgb[index]);
        difference.largest = std::max(difference.largest, gap);
        difference.mean += static_cast<double>(gap) / first.rgb.size();
    }
    return difference;
}

} // namespace oodscope::test
