#include "model/recognise.h"

#include "model/families/families.h"

namespace oodscope {

std::map<std::string, Shape> shapesOf(const Weights& stored) {
    std::map<std::string, Shape> shapes;
    for (const auto& [name, tensor] : stored) {
        shapes[name] = tensor.sizes().vec();
    }
    return shapes;
}

RecognisedModel recognise(const Weights& stored, const StatedNetwork& stated) {
    Checkpoint checkpoint(shapesOf(stored));
    Backbone found = readNetwork(checkpoint, stated);
    RecognisedModel result{.usual = found.usual, .notes = std::move(found.notes)};
    result.model.network = std::move(found.builder.network);
    for (const auto& [name, entry] : checkpoint.entries()) {
        result.model.weights[name] = stored.at(entry.storedName);
    }
    return result;
}

} // namespace oodscope
