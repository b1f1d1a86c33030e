// oodscope-model-probe MODEL SIDE FOLDER BATCHES, for exported_backbones.py.
// Reads FOLDER/pixels, writes FOLDER/rows (floats) and FOLDER/layer (doubles), and prints the images that one
// core gets through in a second of its own time.
#include "model/files/load_model.h"
#include "model/threads.h"
#include "tests/bench/raw_values.h"

#include <ctime>
#include <fstream>
#include <iostream>

namespace {

void probe(const std::filesystem::path& file, int side, const std::filesystem::path& folder, int batches) {
    using namespace oodscope;
    const ThreadLimit oneThread(1);
    const LoadedModel model = loadModel(file, {.size = PixelSize{side, side}}, {DeviceChoice::Kind::Cpu});
    const auto lane = model.runnable.executor->openLane();
    std::ifstream pixels(folder / "pixels", std::ios::binary);
    std::ofstream rows(folder / "rows", std::ios::binary);
    while (pixels.read(reinterpret_cast<char*>(lane->pixels().data()), std::ssize(lane->pixels()))) {
        writeRaw(rows, lane->run());
    }
    std::ofstream layer(folder / "layer", std::ios::binary);
    if (model.runnable.lastLayer) {
        writeRaw<const double>(layer, model.runnable.lastLayer->weight);
        writeRaw<const double>(layer, model.runnable.lastLayer->bias);
    }
    std::clock_t quickest = std::numeric_limits<std::clock_t>::max();
    for (int batch = 0; batch < batches; ++batch) {
        const std::clock_t began = std::clock();
        lane->run();
        quickest = std::min(quickest, std::clock() - began);
    }
    std::cout << static_cast<double>(model.runnable.executor->batchSize()) * CLOCKS_PER_SEC /
                     static_cast<double>(quickest)
              << '\n';
}

} // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 5) {
            throw std::invalid_argument("Usage: oodscope-model-probe MODEL SIDE FOLDER BATCHES");
        }
        probe(argv[1], std::stoi(argv[2]), argv[3], std::stoi(argv[4]));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
