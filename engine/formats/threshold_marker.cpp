#include "formats/threshold_marker.h"

#include "formats/input_file.h"
#include "formats/json.h"

namespace oodscope {

bool isMarkedAsThreshold(const std::filesystem::path& file) {
    try {
        // Not parsed, so that a cut-off file is still known. A tool that sorts keys moves the mark far down.
        std::string text = InputFile(file).head(longestJson);
        std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
        return text.find(R"("format":")" + std::string(thresholdFormatName) + '"') != std::string::npos;
    } catch (const std::runtime_error&) {
        return false;
    }
}

} // namespace oodscope
