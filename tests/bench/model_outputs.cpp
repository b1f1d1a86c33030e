// oodscope-model-outputs MODEL OUT IMAGE…
// For against_makers.py: runs the images on one core, and writes OUT.pixels, the bytes that the model was
// given, and OUT.rows, its floats. Prints the input's height and width, and the CPU seconds that an image
// took in the model.
#include "images/decode.h"
#include "images/preprocess.h"
#include "model/files/load_model.h"
#include "model/threads.h"
#include "tests/bench/raw_values.h"

#include <ctime>
#include <fstream>
#include <iostream>

using namespace oodscope;

namespace {

void run(const std::string& path, const std::string& out, std::span<char*> images) {
    const ThreadLimit oneThread(1);
    const LoadedModel model = loadModel(path, {}, {DeviceChoice::Kind::Cpu});
    const Preprocessing& preprocessing = model.info.preprocessing;
    const std::size_t imageBytes = preprocessing.size.area() * Picture::channels;
    const std::size_t batch = model.runnable.executor->batchSize();
    const auto lane = model.runnable.executor->openLane();
    std::ofstream pixelFile(out + ".pixels", std::ios::binary);
    std::ofstream rowFile(out + ".rows", std::ios::binary);
    std::vector<double> seconds;
    for (std::size_t first = 0; first < images.size(); first += batch) {
        const std::size_t count = std::min(batch, images.size() - first);
        for (std::size_t index = 0; index < count; ++index) {
            withPicture(images[first + index], [&](const Picture& picture) {
                fitToInput(picture, preprocessing, lane->pixels().subspan(index * imageBytes, imageBytes));
            });
        }
        const std::clock_t began = std::clock();
        const std::span<const float> rows = lane->run();
        seconds.push_back(static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC / batch);
        writeRaw(pixelFile, lane->pixels().first(count * imageBytes));
        writeRaw(rowFile, rows.first(count * model.info.layout.rowWidth()));
    }
    std::ranges::sort(seconds);
    std::cout << preprocessing.size.height << ' ' << preprocessing.size.width << ' '
              << seconds[seconds.size() / 2] << '\n';
}

} // namespace

int main(int count, char** arguments) {
    if (count < 4) {
        std::cerr << "usage: oodscope-model-outputs MODEL OUT IMAGE...\n";
        return 2;
    }
    try {
        run(arguments[1], arguments[2], std::span(arguments, count).subspan(3));
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
