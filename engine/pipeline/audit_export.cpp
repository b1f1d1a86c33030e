#include "pipeline/audit_export.h"

#include "core/text.h"
#include "formats/atomic_file.h"
#include "images/decode.h"
#include "images/encode.h"
#include "store/kept_images.h"
#include "store/report/report.h"

namespace oodscope {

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
