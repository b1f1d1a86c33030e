#pragma once

#include <QImage>
#include <QPainter>

#include <filesystem>
#include <random>

namespace oodscope::test {

/// Seeded shapes with sharp edges, on a ground of this hue.
inline QImage scene(unsigned seed, int hue = 30, QSize size = {160, 120}) {
    std::mt19937 random(seed);
    const auto upTo = [&](int most) { return static_cast<int>(random() % most); };
    QImage image(size, QImage::Format_RGB888);
    image.fill(QColor::fromHsv(hue, 200, 130 + upTo(60)));
    QPainter painter(&image);
    for (int shape = 0; shape < 14; ++shape) {
        const QRect box{upTo(size.width()) - 10, upTo(size.height()) - 10, 12 + upTo(size.width() / 4),
                        12 + upTo(size.height() / 4)};
        const int saturation = 120 + upTo(135);
        painter.fillRect(box, QColor::fromHsv(hue, saturation, 20 + upTo(235)));
    }
    return image;
}

inline void save(const QImage& image, const std::filesystem::path& file, int quality = -1) {
    std::filesystem::create_directories(file.parent_path());
    if (!image.save(QString::fromStdString(file.string()), nullptr, quality)) {
        throw std::runtime_error("cannot write " + file.string());
    }
}

inline QImage scaledBy(const QImage& image, double factor) {
    return image.scaled(image.size() * factor, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

/// Sub-folders red, green and blue, with 0.png, 1.png… in each.
inline void writeColourClasses(const std::filesystem::path& folder, unsigned each, unsigned seed = 0) {
    for (int hue = 0; const char* name : {"red", "green", "blue"}) {
        for (unsigned index = 0; index < each; ++index) {
            save(scene(seed + 1000 * hue + index, hue, {64, 48}),
                 folder / name / (std::to_string(index) + ".png"));
        }
        hue += 120;
    }
}

} // namespace oodscope::test
