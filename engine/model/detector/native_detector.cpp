#include "model/detector/native_detector.h"

#include "core/error.h"

#ifdef OODSCOPE_WITH_ONEDNN
#include "model/onednn/feature_maps.h"
#endif

#include <ATen/ops/cat.h>

namespace oodscope {

PlacedDetr::PlacedDetr(Detr stored, c10::Device device) : detr(std::move(stored)) {
    detr.model = withNormsFolded(std::move(detr.model));
    for (auto& [name, tensor] : detr.model.weights) {
        tensor = tensor.to(device);
    }
    openBackbone = [placed = detr] {
        return
            [placed](const at::Tensor& input, const std::stop_token&) { return runBackbone(placed, input); };
    };
#ifdef OODSCOPE_WITH_ONEDNN
    if (device.is_cpu()) {
        openBackbone = compileForAnySize(detr.model);
    }
#endif
}

Runnable openDetr(const Detr& detr, const PreprocessingChoices& stated, c10::Device device, ModelInfo& info) {
    if (stated.boxClasses == BoxClasses::Sigmoid) {
        throw InputError("is DETR, whose classes are a softmax. Leave the box classes as they are.");
    }
    info.preprocessing = stated.appliedTo(usualForDetectors);
    info.preprocessing.boxClasses = BoxClasses::Softmax;
    info.architecture = detr.model.network.title;
    info.head = "boxes";
    info.parameters = countParameters(detr.model.network);
    info.layout = detr.layout();

    const auto open = [placed = std::make_shared<const PlacedDetr>(detr, device)] {
        return [placed, backbone = placed->openBackbone()](const at::Tensor& input,
                                                           const std::stop_token& stop) {
            const at::Tensor map = backbone(input, stop);
            const DetrMemory memory = encode(placed->detr, map);
            throwIfStopped(stop);
            return at::cat(
                {map.mean({0, 2, 3}), boxRowOf(decode(placed->detr, memory), BoxClasses::Softmax)});
        };
    };
    return {.executor = makeDetectorExecutor({open, info.layout, device}, info.preprocessing)};
}

} // namespace oodscope
