#include "pipeline/training/detector_setup.h"

#include "formats/coco/coco_file.h"
#include "images/decode.h"
#include "images/preprocess.h"
#include "images/scan.h"
#include "model/detector/detr_reader.h"
#include "model/device.h"

#include "model/normaliser.h"
#include "pipeline/training/setup.h"
#include "pipeline/work/content_of.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include <format>
#include <set>

namespace oodscope {
namespace {

void check(const TrainingRequest& request) {
    if (request.from.empty() || request.labels.empty()) {
        throw InputError(
            "Cal-DETR fine-tunes a DETR model on boxes. Give the model to start from, and COCO annotations.");
    }
    if (!request.unknown.empty()) {
        throw InputError("A detector's classes cannot be held out. Remove them from its annotations.");
    }
    checkRequest(request);
}

/// As 1 × height × width × 3 bytes, and the picture's own size.
std::pair<at::Tensor, PixelSize> inputOf(const std::filesystem::path& file,
                                         const Preprocessing& preprocessing) {
    std::pair<at::Tensor, PixelSize> input;
    withPicture(file, [&](const Picture& picture) {
        const PixelSize size = inputSizeFor(picture.size, preprocessing);
        input = {at::empty({1, size.height, size.width, Picture::channels}, at::kByte), picture.size};
        fitToInput(picture, preprocessing, {input.first.data_ptr<std::uint8_t>(), input.first.nbytes()});
    });
    return input;
}

/// As in DETR's own training, crowds are left out, and boxes are cut to the picture.
BoxTargets targetsOf(std::span<const TrueBox> objects, PixelSize size) {
    std::vector<std::int64_t> classes;
    std::vector<float> boxes;
    for (const auto& [pixels, classIndex, isCrowd] : objects) {
        const Box box = pixels.scaled(1.0 / size.width, 1.0 / size.height);
        const auto inside = [](double share) { return static_cast<float>(std::clamp(share, 0.0, 1.0)); };
        const float width = inside(box.x + box.width) - inside(box.x);
        const float height = inside(box.y + box.height) - inside(box.y);
        if (!isCrowd && width > 0 && height > 0) {
            classes.push_back(classIndex);
            boxes.insert(boxes.end(), {inside(box.x) + width / 2, inside(box.y) + height / 2, width, height});
        }
    }
    return {at::tensor(classes, at::kLong), at::tensor(boxes, at::kFloat).view({std::ssize(classes), 4})};
}

} // namespace

DetectorSetup::DetectorSetup(const TrainingRequest& request, const std::stop_token& stop)
    : device(resolveDevice(request.device)), isFrozen(request.recipe.frozenEncoder > 0) {
    check(request);
    annotations = readCocoAnnotations(request.labels, stop);
    data = partIn(request.data, stop);
    if (!request.validation.empty()) {
        validation = partIn(request.validation, stop);
    }
    StartingModel model = openStartingModel(request, stop);
    std::optional<Detr> detr = recogniseDetr(model.weights, model.stated.network);
    if (!detr) {
        throw InputError(model.info.name +
                         " is not DETR, which is what Cal-DETR fine-tunes. Try hf:facebook/detr-resnet-50.");
    }
    start = std::move(*detr);
    startInfo = std::move(model.info);
    notes.insert(notes.end(), startInfo.notes.begin(), startInfo.notes.end());
    config.architecture = config.network.kind = detrKind;
    config.network.attentionHeads = start.heads;
    config.preprocessing = PreprocessingChoices::allOf(startInfo.preprocessing);
    chooseClasses(std::move(model.classes), request.recipe);
    notes.emplace_back(cautionAbout(HeadKind::CalDetr, Origin::Model));
    if (isFrozen) {
        notes.emplace_back(
            "The backbone and encoder are frozen, and see each image once, so no image is mirrored.");
    }
    notes.push_back("Calibration is learnt from mistakes, so use images that " + startInfo.name +
                    " was not trained on.");

    // One token stands for 32 × 32 pixels.
    constexpr std::size_t mostGibibytes = 16;
    const std::size_t bytes =
        startInfo.preprocessing.size.area() / 1024 * sizeof(float) *
        static_cast<std::size_t>(start.model.weights.at("input_projection.bias").numel());
    if (isFrozen &&
        bytes * (data.images.size() + (validation ? validation->images.size() : 0)) > mostGibibytes << 30) {
        throw InputError(
            std::format("A frozen encoder's outputs are kept in memory, and these would take more than the "
                        "limit of {} GiB. Use fewer images, or do not freeze it.",
                        mostGibibytes));
    }
}

DetectorSetup::Part DetectorSetup::partIn(const std::filesystem::path& folder, const std::stop_token& stop) {
    Part part;
    part.list = scanFolder(folder, stop);
    BoxLabels::OfSet found = findAnnotated(annotations, part.list);
    part.entries = std::move(found.images);
    for (std::uint32_t image = 0; image < part.entries.size(); ++image) {
        if (part.entries[image] != noLabel) {
            part.images.push_back(image);
        }
    }
    if (part.images.empty()) {
        throw InputError("No image in " + folder.string() + " has labels. " +
                         (found.notes.empty() ? "" : found.notes.front()));
    }
    notes.insert(notes.end(), found.notes.begin(), found.notes.end());
    return part;
}

/// The model keeps its classes when they cover the file's objects. Otherwise it gets the file's, with what it
/// knows of each.
void DetectorSetup::chooseClasses(ClassList names, const Recipe& recipe) {
    const std::size_t known = start.layout().boxes.classes;
    CategoryMatch match = matchCategories(&annotations, names, known);
    classOfCategory = std::move(match.classOfCategory);
    // Roboflow lists a category that stands for the whole project, and has no object.
    std::set<std::int32_t> used;
    for (const CocoAnnotations::Image& image : annotations.images) {
        std::ranges::transform(image.boxes, std::inserter(used, used.end()), &TrueBox::classIndex);
    }
    const auto fresh = std::ranges::count(
        used, noLabel, [this](std::int32_t category) { return classOfCategory[category]; });
    if (fresh == 0) {
        notes.insert(notes.end(), match.notes.begin(), match.notes.end());
        config.classes = std::move(names);
        for (std::size_t index = config.classes.size(); index < known; ++index) {
            config.classes.push_back({.shown = match.classNames[index]});
        }
        return;
    }
    const std::string layer = detrClassLayer;
    Network rows;
    for (const std::string& name : {layer + ".weight", layer + ".bias"}) {
        Shape& shape = start.model.network.tensors.at(name).shape;
        shape.front() = std::ssize(used) + 1;
        rows.tensors[name] = {shape, TensorUse::Embedding};
    }
    for (const auto& [name, tensor] : initialWeights(rows, recipe.seed)) {
        const at::Tensor before = std::exchange(start.model.weights.at(name), tensor);
        tensor.select(0, -1).copy_(before.select(0, -1));
        for (std::int64_t row = 0; const std::int32_t category : used) {
            if (classOfCategory[category] != noLabel) {
                tensor[row].copy_(before[classOfCategory[category]]);
            }
            ++row;
        }
    }
    std::ranges::fill(classOfCategory, noLabel);
    for (const std::int32_t category : used) {
        classOfCategory[category] = static_cast<std::int32_t>(config.classes.size());
        config.classes.push_back({.shown = annotations.categories[category].name});
    }
    notes.push_back(std::format("The file's {} classes take the place of the detector's {}. The {} that "
                                "start anew need more epochs and a higher learning rate than the usual ones.",
                                used.size(), known, fresh));
}

TrainingPlan DetectorSetup::plan() const {
    return {.architecture = start.model.network.title,
            .device = nameOf(device),
            .size = startInfo.preprocessing.size,
            .parameters = countParameters(start.model.network),
            .classes = config.classes.size(),
            .notes = notes};
}

std::pair<DetectorExample, ContentId> DetectorSetup::exampleOf(const Part& part, std::uint32_t image,
                                                               const PlacedDetr& placed,
                                                               const BackboneRun& backbone,
                                                               const std::stop_token& stop) const {
    const Preprocessing& preprocessing = startInfo.preprocessing;
    const std::filesystem::path file = part.list.root / part.list.paths[image];
    const auto [pixels, size] = inputOf(file, preprocessing);
    const auto objects = objectsOn(size, annotations.images[part.entries[image]], classOfCategory);
    if (!objects) {
        throw InputError("the annotations state another shape for it");
    }
    DetectorExample example{targetsOf(*objects, size)};
    if (isFrozen) {
        const c10::AutoGradMode recording(false);
        example.memory =
            encode(placed.detr,
                   backbone(Normaliser(preprocessing, Picture::channels, device)(pixels.to(device)), stop));
        example.memory.tokens = example.memory.tokens.cpu();
    } else {
        example.pixels = [file, preprocessing] {
            try {
                return inputOf(file, preprocessing).first;
            } catch (const InputError& error) {
                throw InputError(file.string() + " can no longer be read: " + error.what() + ".");
            }
        };
    }
    return {std::move(example), contentOf({pixels.const_data_ptr<std::uint8_t>(), pixels.nbytes()})};
}

} // namespace oodscope
