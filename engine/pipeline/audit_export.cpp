#include "pipeline/audit_export.h"

#include "core/setup.h"
#include "core/text.h"
#include "formats/atomic_file.h"
#include "images/decode.h"
#include "images/measure.h"
#include "store/kept_images.h"
#include "store/report/report.h"

namespace oodscope {

void checkIsNoInput(const Snapshot& snapshot, const std::filesystem::path& file) {
    std::error_code absent;
    const std::uintmax_t size = std::filesystem::file_size(file, absent);
    if (absent) {
        return;
    }
    const Setup& setup = *snapshot.setup;
    const RunSetup run = setup.run.value_or(RunSetup());
    std::vector inputs{setup.labelFile, setup.thresholdFile, setup.resultsFile, run.model, run.classesFile};
    for (const SetView& set : snapshot.sets) {
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (set.images->stamps[index].size == size) {
                inputs.push_back(set.images->root / set.images->paths[index]);
            }
        }
    }
    if (std::ranges::any_of(
            inputs, [&](const auto& input) { return std::filesystem::equivalent(input, file, absent); })) {
        throw InputError(file.string() + " is an input, and is not written over. Choose another name.");
    }
}

void exportReport(const Findings& findings, const std::filesystem::path& file) {
    const auto thumbnailOf = [](const SetView& set, std::size_t index) {
        constexpr int longestSide = 176;
        try {
            return encodeJpeg(decodePreview(set.images->root / set.images->paths[index], longestSide));
        } catch (const InputError&) {
            return std::string();
        }
    };
    replaceFile(file, [&](std::ostream& stream) { writeReport(stream, findings, thumbnailOf); });
}

void exportKept(const Review& review, const std::filesystem::path& file) {
    const bool isTable = asciiLower(file.extension().string()) == ".csv";
    replaceFile(file,
                [&](std::ostream& stream) { (isTable ? writeKeptTable : writeKeptPaths)(stream, review); });
}

void exportCleanCopy(const Review& review, const std::filesystem::path& folder, const JobControl& control) {
    copyKept(review, folder, control);
}

void checkCleanCopyFolder(const Snapshot& snapshot, const std::filesystem::path& folder) {
    checkCopyTarget(snapshot, folder);
}

} // namespace oodscope
