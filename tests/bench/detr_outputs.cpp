// oodscope-detr-outputs MODEL IN.safetensors OUT.safetensors
// For each normalised image in IN, the logits and boxes of every decoder layer, as the product computes them.
#include "formats/model_file.h"
#include "model/detector/detr_reader.h"
#include "model/detector/native_detector.h"
#include "model/files/native_model.h"
#include "model/files/stored_weights.h"

#include <iostream>

int main(int argc, char** argv) try {
    using namespace oodscope;
    const std::vector<std::filesystem::path> files(argv + 1, argv + argc);
    const ModelFile contents = readModelFile(files.at(0));
    const PlacedDetr placed(
        recogniseDetr(weightsFrom(contents.weights), configOf(files[0], contents).network).value(),
        c10::kCPU);
    const BackboneRun backbone = placed.openBackbone();
    Weights results;
    for (const auto& [name, input] : weightsFrom(readModelFile(files.at(1)).weights)) {
        const QueryOutputs outputs = decode(placed.detr, encode(placed.detr, backbone(input, {})));
        results[name + ".logits"] = outputs.logits;
        results[name + ".boxes"] = outputs.boxes;
    }
    saveWeights(files.at(2), results, {});
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
