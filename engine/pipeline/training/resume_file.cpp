#include "pipeline/training/resume_file.h"

#include "formats/file_fault.h"
#include "formats/safetensors_reader.h"
#include "model/files/stored_weights.h"
#include "pipeline/training.h"

namespace oodscope {
namespace {

constexpr std::string_view momentPrefix = "moments/";

} // namespace

void writeResumeFile(const std::filesystem::path& file, const ResumePoint& point) {
    Weights tensors = point.weights;
    for (const auto& [name, tensor] : point.moments) {
        tensors[std::string(momentPrefix) + name] = tensor;
    }
    saveWeights(file, tensors, metadataOf(point.record));
}

ResumePoint readResumeFile(const std::filesystem::path& file) {
    return namingFile(file, [&] {
        const InputFile input(file);
        const TensorFile contents =
            startsAsSafetensors(input.head(16)) ? readSafetensors(input) : TensorFile();
        ResumePoint point{unfinishedTrainingIn(contents.metadata)};
        for (const auto& [name, tensor] : weightsFrom(contents)) {
            (name.starts_with(momentPrefix) ? point.moments[name.substr(momentPrefix.size())]
                                            : point.weights[name]) = tensor;
        }
        return point;
    });
}

std::filesystem::path unusedPath(const std::filesystem::path& wanted) {
    std::filesystem::path path = wanted;
    std::error_code unknown;
    for (int number = 2; std::filesystem::exists(path, unknown); ++number) {
        path.replace_filename(wanted.stem().string() + "-" + std::to_string(number) +
                              wanted.extension().string());
    }
    return path;
}

TrainingRequest requestIn(const std::filesystem::path& resumeFile) {
    TrainingRequest request = readResumeFile(resumeFile).record.request;
    if (resumeFile.extension() != resumeExtension) {
        throw InputError("The name of a stopped training is that of its model, followed by .resume. Rename " +
                         resumeFile.filename().string() + ".");
    }
    // It may have been moved.
    request.out = std::filesystem::path(resumeFile).replace_extension();
    return request;
}

TrainingStatus statusIn(const std::filesystem::path& resumeFile) {
    const UnfinishedTraining stopped = readResumeFile(resumeFile).record;
    const Recipe& recipe = stopped.request.recipe;
    const bool hasBaseline = !stopped.request.baseline.empty();
    TrainingStatus status{.epochs = recipe.epochs};
    status.models.reserve(stopped.models.size());
    for (const TrainingProgress& progress : stopped.models) {
        const HeadKind head = hasBaseline && status.models.empty() ? baselineOf(recipe).head : recipe.head;
        status.models.push_back({head, {.epochs = progress.epochs}});
        status.done += static_cast<double>(progress.epochs.size()) / recipe.epochs / (hasBaseline ? 2 : 1);
    }
    return status;
}

} // namespace oodscope
