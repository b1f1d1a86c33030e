// The tensors have the names that transformers saves them under.
#include "model/detector/detr_reader.h"

#include "core/box_row.h"
#include "model/export_advice.h"
#include "model/families/checkpoint.h"
#include "model/recognise.h"

#include <regex>

namespace oodscope {
namespace {

struct Parts {
    Weights backbone;
    Weights rest; ///< Without the prefixes of whatever wrapped them.
};

Parts partsOf(const Weights& stored) {
    static const std::regex own(R"((?:^|\.)((?:(?:en|de)coder\.layer(?:s|norm)|input_projection|)"
                                R"(query_position_embeddings|class_labels_classifier|bbox_predictor)\.))");
    constexpr std::size_t longestName = 256;
    Parts parts;
    for (const auto& [name, tensor] : stored) {
        std::smatch found;
        if (name.size() > longestName || !std::regex_search(name, found, own)) {
            parts.backbone[name] = tensor;
            continue;
        }
        std::string plain = name.substr(found.position(1));
        // transformers 5 has other names in memory, and so in a state dict.
        for (const auto& [newer, saved] : {std::pair(".mlp.", "."), std::pair(".o_proj.", ".out_proj.")}) {
            if (const std::size_t at = plain.find(newer); at != std::string::npos) {
                plain.replace(at, std::string_view(newer).size(), saved);
            }
        }
        if (!parts.rest.emplace(plain, tensor).second) {
            throw InputError("holds the tensor " + plain + " twice. Save one model alone.");
        }
    }
    return parts;
}

class Declarer {
public:
    Declarer(const Checkpoint& checkpoint, Network& network)
        : checkpoint_(checkpoint), network_(network), width_(checkpoint.widthOf("input_projection")) {}

    void linear(const std::string& name, std::int64_t inputs, std::int64_t outputs) {
        network_.tensors[name + ".weight"] = {{outputs, inputs}};
        network_.tensors[name + ".bias"] = {{outputs}};
    }

    void norm(const std::string& name) {
        network_.tensors[name + ".weight"] = {{width_}, TensorUse::Scale};
        network_.tensors[name + ".bias"] = {{width_}, TensorUse::Shift};
    }

    /// Gives their number.
    std::int64_t layers(const char* pattern, std::initializer_list<const char*> attentions) {
        const std::int64_t count = std::max<std::int64_t>(checkpoint_.count(pattern), 1);
        for (std::int64_t index = 0; index < count; ++index) {
            const std::string layer = numbered(pattern, index);
            for (const char* attention : attentions) {
                for (const char* part : {".q_proj", ".k_proj", ".v_proj", ".out_proj"}) {
                    linear(layer + attention + part, width_, width_);
                }
                norm(layer + attention + "_layer_norm");
            }
            const std::int64_t inner = checkpoint_.widthOf(layer + "fc1");
            linear(layer + "fc1", width_, inner);
            linear(layer + "fc2", inner, width_);
            norm(layer + "final_layer_norm");
        }
        return count;
    }

    std::int64_t width() const { return width_; }

private:
    const Checkpoint& checkpoint_;
    Network& network_;
    std::int64_t width_;
};

void addTransformer(Detr& detr, const Weights& rest) {
    const Checkpoint checkpoint(shapesOf(rest));
    Network own;
    Declarer declare(checkpoint, own);
    const std::int64_t width = declare.width();
    const std::int64_t queries = checkpoint.shapeOf("query_position_embeddings.weight", 2)[0];
    const std::int64_t classes = checkpoint.widthOf(detrClassLayer);
    declare.linear("input_projection", 1, width);
    own.tensors["input_projection.weight"].shape = {width, detr.model.network.head.features, 1, 1};
    own.tensors["query_position_embeddings.weight"] = {{queries, width}, TensorUse::Embedding};
    detr.encoderLayers = declare.layers("encoder.layers.#.", {"self_attn"});
    detr.decoderLayers = declare.layers("decoder.layers.#.", {"self_attn", "encoder_attn"});
    declare.norm("decoder.layernorm");
    declare.linear(detrClassLayer, width, classes);
    for (const int index : {0, 1, 2}) {
        declare.linear(numbered("bbox_predictor.layers.#", index), width, index == 2 ? 4 : width);
    }
    checkpoint.requireExactFit(own);
    if (width % 4 != 0 || width % detr.heads != 0 || classes < 2 ||
        std::cmp_less(queries, BoxRow::fewestBoxes)) {
        throw InputError("its width, attention heads, classes or queries are not a detector's");
    }
    detr.model.network.tensors.merge(own.tensors);
    detr.model.weights.insert(rest.begin(), rest.end());
}

} // namespace

std::optional<Detr> recogniseDetr(const Weights& stored, const StatedNetwork& stated) {
    const bool hasQueries = std::ranges::any_of(
        stored, [](const auto& entry) { return entry.first.ends_with("query_position_embeddings.weight"); });
    if (stated.kind != detrKind && !(stated.isBare() && hasQueries)) {
        return std::nullopt;
    }
    if (!stated.obstacle.empty()) {
        throw InputError("is configured with " + stated.obstacle + ", which oodscope cannot follow." +
                         std::string(exportAdvice));
    }
    const Parts parts = partsOf(stored);
    Detr detr{.model = recognise(parts.backbone, {.kind = "resnet"}).model};
    detr.heads = stated.attentionHeads.value_or(detr.heads);
    try {
        if (detr.model.network.head.classes > 0) {
            throw InputError("its backbone ends in a classifier");
        }
        detr.model.network.layers.pop_back(); // The pooling.
        addTransformer(detr, parts.rest);
    } catch (const InputError& mismatch) {
        throw InputError(std::string("looks like DETR, but ") + mismatch.what() +
                         ". It is incomplete, or a variant that oodscope does not know." +
                         std::string(exportAdvice));
    }
    detr.model.network.title = "DETR on " + detr.model.network.title;
    return detr;
}

} // namespace oodscope
