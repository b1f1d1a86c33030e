#include "store/report/html.h"

#include "formats/json.h"

#include <openssl/evp.h>

namespace oodscope {

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : validUtf8(std::string(text))) {
        const bool isMarkup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
        safe += isMarkup ? "&#" + std::to_string(letter) + ";" : std::string(1, letter);
    }
    return safe;
}

std::string jpegAsUrl(std::string_view jpeg) {
    std::string digits((jpeg.size() + 2) / 3 * 4, '\0');
    // It adds a final zero, for which a string has room.
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(digits.data()),
                    reinterpret_cast<const unsigned char*>(jpeg.data()), static_cast<int>(jpeg.size()));
    return "data:image/jpeg;base64," + digits;
}

} // namespace oodscope
