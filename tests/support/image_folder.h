#pragma once

#include <QImage>

#include <filesystem>
#include <random>
#include <string>

namespace oodscope::test {

/// A small PNG of noise from `lowest` to `highest`, the same for the same seed.
inline void writeNoise(const std::filesystem::path& file, unsigned seed, int lowest = 0, int highest = 255) {
    std::mt19937 random(seed);
    std::uniform_int_distribution level(lowest, highest);
    QImage image(16, 16, QImage::Format_RGB888);
    std::generate_n(image.bits(), image.sizeInBytes(), [&] { return static_cast<uchar>(level(random)); });
    std::filesystem::create_directories(file.parent_path());
    image.save(QString::fromStdString(file.string()), "PNG");
}

/// Images 0.png, 1.png… of differing brightness.
inline void writeImages(const std::filesystem::path& folder, unsigned count, unsigned seed = 0) {
    for (unsigned index = 0; index < count; ++index) {
        writeNoise(folder / (std::to_string(index) + ".png"), seed + index, 0,
                   static_cast<int>(55 + (seed + index) * 37 % 200));
    }
}

} // namespace oodscope::test
