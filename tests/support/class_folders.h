#pragma once

#include "tests/support/image_folder.h"

namespace oodscope::test {

/// Three classes of noise that a small network soon tells apart, though not without mistakes.
inline void writeClasses(const std::filesystem::path& folder, unsigned each, unsigned seed = 0) {
    for (int low = 0; const char* name : {"dark", "grey", "light"}) {
        for (unsigned index = 0; index < each; ++index, ++seed) {
            const int level = low + static_cast<int>(seed * 37 % 60);
            writeNoise(folder / name / (std::to_string(index) + ".png"), seed, level, level + 80);
        }
        low += 55;
    }
}

} // namespace oodscope::test
