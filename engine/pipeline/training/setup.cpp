#include "pipeline/training/setup.h"

#include "core/architectures.h"
#include "core/error.h"
#include "core/file_paths.h"
#include "formats/class_file.h"
#include "images/scan.h"
#include "model/device.h"
#include "model/files/hub_model.h"
#include "model/files/load_model.h"
#include "model/files/native_model.h"
#include "model/files/stored_weights.h"
#include "model/recognise.h"
#include "model/torch_error.h"
#include "pipeline/datasets.h"
#include "pipeline/labels/labels.h"
#include "pipeline/labels/name_index.h"
#include "train/starting_point.h"

#include <format>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// In the order of the folders.
std::vector<std::string> knownClassesIn(const ImageList& list, const TrainingRequest& request) {
    if (areDatasetParts(list.folders)) {
        throw InputError("The sub-folders of " + request.data.string() +
                         " are the parts of a dataset, not classes. Choose the part to train on.");
    }
    std::vector<std::string> known = list.folders;
    for (const std::string& name : request.unknown) {
        if (std::ranges::find(list.folders, name) == list.folders.end()) {
            throw InputError("The folder " + request.data.string() + " has no class called " + name +
                             " to hold out.");
        }
        std::erase(known, name);
    }
    if (known.size() < 2) {
        throw InputError(list.folders.size() < 2
                             ? "The folder " + request.data.string() +
                                   " needs a sub-folder of images for each class, and at least two."
                             : "At least two classes must be left to train on. Hold out fewer.");
    }
    return known;
}

/// For each of the model's classes that is a folder, that folder. Empty unless each folder has a class of its
/// own.
std::map<std::int64_t, std::string> foldersByClass(const std::vector<std::string>& folders,
                                                   const ClassList& names, std::size_t classes) {
    const LabelNames labels{.role = Role::Fit, .names = folders};
    const std::vector<std::int32_t> classOfFolder =
        matchLabels(names, classes, {&labels, 1}).sets.front().classOfName;
    std::map<std::int64_t, std::string> matched;
    for (std::size_t folder = 0; folder < folders.size(); ++folder) {
        if (classOfFolder[folder] < 0 || !matched.emplace(classOfFolder[folder], folders[folder]).second) {
            return {};
        }
    }
    return matched;
}

} // namespace

void checkRequest(const TrainingRequest& request) {
    request.recipe.check();
    if (request.architecture.empty() == request.from.empty()) {
        throw InputError("Choose either a network to train from scratch, or a model to start from.");
    }
    if (!(request.validationShare >= 0 && request.validationShare <= TrainingRequest::mostValidation)) {
        throw InputError("The share kept for validation must be from 0 to 0.5.");
    }
    if (!request.baseline.empty() &&
        (request.origin() == Origin::Model || request.recipe.head == HeadKind::Linear)) {
        throw InputError(
            "A baseline is trained only from scratch, and beside a head that is not linear. A model "
            "that training starts from is the baseline itself.");
    }
    if (areOneFile(request.out, request.baseline)) {
        throw InputError("The model and its baseline need a file each.");
    }
}

StartingModel openStartingModel(const TrainingRequest& request, const std::stop_token& stop) {
    fs::path path = request.from;
    const LoadedModel loaded =
        loadFileOrHubModel(path, request.preprocessing, {DeviceChoice::Kind::Cpu}, [](auto&&...) {}, stop);
    StartingModel start;
    start.info = loaded.info;
    if (areOneFile(request.out, start.info.path)) {
        throw InputError("The new model would replace the one that it starts from. Choose another file.");
    }
    const ModelFile contents = readModelFile(start.info.path);
    if (contents.graph) {
        throw InputError(start.info.name + " is a graph in " + start.info.format +
                         " form, which cannot be trained. Start from its checkpoint or safetensors file.");
    }
    start.stated = configOf(start.info.path, contents);
    start.weights = weightsFrom(contents.weights);
    start.classes = request.classesFile.empty() ? loaded.classes : readClassFile(request.classesFile);
    if (!start.classes.empty() && start.classes.size() != start.info.layout.namedClasses()) {
        throw InputError("The class list must have one name for each of the model's outputs.");
    }
    return start;
}

TrainingSetup::TrainingSetup(const TrainingRequest& request, const std::stop_token& stop)
    : device(resolveDevice(request.device)) {
    checkRequest(request);
    if (!request.labels.empty()) {
        throw InputError(
            "A classifier takes its labels from sub-folders. COCO annotations are for Cal-DETR.");
    }
    list = scanFolder(request.data, stop);
    std::vector<std::string> known = knownClassesIn(list, request);
    if (!request.validation.empty()) {
        validationList = scanFolder(request.validation, stop);
    }
    if (request.origin() == Origin::Scratch) {
        startFromScratch(request, known);
    } else {
        startFromModel(request, known, stop);
    }
    for (const std::string& name : known) {
        classOfFolder[name] = static_cast<std::int32_t>(config.classes.size());
        config.classes.push_back({.shown = name});
    }
    for (const std::string& name : request.unknown) {
        classOfFolder[name] = unknownClass;
    }
    if (const std::string_view caution = cautionAbout(request.recipe.head, request.origin());
        !caution.empty()) {
        notes.emplace_back(caution);
    }
    if (const Recipe& recipe = request.recipe; recipe.head == HeadKind::Proser && recipe.plainShare > 0) {
        notes.push_back(std::format("PROSER's placeholders join after {:.4g} epochs. They add to the "
                                    "training loss, which then rises.",
                                    recipe.plainShare * recipe.epochs));
    }
}

void TrainingSetup::startFromScratch(const TrainingRequest& request, const std::vector<std::string>& known) {
    const int side = architectureCalled(request.architecture).usualSide;
    preprocessing = request.preprocessing.appliedTo({.size = {side, side}, .crop = 1});
    start = freshModel(request.architecture, std::ssize(known), request.recipe);
    config.architecture = config.network.kind = request.architecture;
}

void TrainingSetup::startFromModel(const TrainingRequest& request, std::vector<std::string>& known,
                                   const std::stop_token& stop) {
    const StartingModel loaded = openStartingModel(request, stop);
    startName = loaded.info.name;
    startHash = loaded.info.hash;
    startFile = loaded.info.path;
    if (loaded.info.layout.isDetector()) {
        throw InputError(startName + " is a detector, whose head is Cal-DETR.");
    }
    notes.insert(notes.end(), loaded.info.notes.begin(), loaded.info.notes.end());
    const ModelConfig& stated = loaded.stated;
    const NativeModel model = recognise(loaded.weights, stated.network).model;
    preprocessing = loaded.info.preprocessing;
    config.architecture = stated.architecture.empty() ? model.network.title : stated.architecture;
    config.network = stated.network;
    config.network.hasClassifier = false;

    const ClassList& names = loaded.classes;
    const NameIndex learnt(names);
    for (const std::string& unknown : request.unknown) {
        if (learnt.find(unknown) != noLabel) {
            throw InputError(
                startName + " has learnt the class " + unknown +
                ", so that cannot stand for the unknown. Hold out another, or train from scratch.");
        }
    }
    std::vector<std::int64_t> keptRows;
    if (canKeepLastLayer(model.network.head, request.recipe)) {
        for (const auto& [row, folder] : foldersByClass(known, names, loaded.info.layout.classes)) {
            known[keptRows.size()] = folder;
            keptRows.push_back(row);
        }
    }
    start = withHead(model, config.network, std::ssize(known), keptRows, request.recipe);
    notes.push_back(keptRows.empty() ? "The last layer starts anew."
                                     : "The last layer goes on from that of " + startName + ".");
    if (loaded.info.preprocessingOrigin == PreprocessingOrigin::Guessed) {
        notes.push_back("The preprocessing of " + startName + " is a guess: " + describe(preprocessing) +
                        ".");
    }
    if (request.validation.empty() || !request.unknown.empty()) {
        notes.push_back("If " + startName +
                        " was trained on the images or classes that are kept aside here, the figures on them "
                        "will mislead.");
    }
}

std::optional<std::int32_t> TrainingSetup::classOf(const ImageList& images, std::size_t index) const {
    const std::int32_t folder = images.folderOf[index];
    const auto found =
        folder == ImageList::noFolder ? classOfFolder.end() : classOfFolder.find(images.folders[folder]);
    return found == classOfFolder.end() ? std::nullopt : std::optional(found->second);
}

TrainingPlan TrainingSetup::plan() const {
    return {.architecture = start.network.title,
            .device = nameOf(device),
            .size = preprocessing.size,
            .parameters = countParameters(start.network),
            .classes = config.classes.size(),
            .notes = notes};
}

void explainingFaults(const std::function<void()>& work) {
    try {
        work();
    } catch (const c10::Error& error) {
        const bool isFull =
            isOutOfMemory(error) || gistOf(error).find("allocate memory") != std::string::npos;
        throw InputError(isFull ? "Training ran out of memory. Choose a smaller batch size."
                                : "The network cannot be trained on these images (" + gistOf(error) +
                                      "). Try another input size.");
    }
}

} // namespace oodscope
