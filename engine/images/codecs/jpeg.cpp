// Uses libjpeg-turbo's libjpeg interface. Its TurboJPEG interface tells only of a file's first warning, so a
// harmless one would hide the lost data that follows it.
#include "images/codecs/codecs.h"
#include "images/codecs/failure_trap.h"
#include "images/opencv.h"

#include <jpeglib.h>

#include <jerror.h>

#include <algorithm>

namespace oodscope::images {
namespace {

constexpr int exifMarker = JPEG_APP0 + 1;

/// Adobe's inks are stored inverted, so each sample is the light that its ink lets through.
void inksToRgb(std::span<const std::uint8_t> cmyk, std::uint8_t* rgb) {
    for (std::size_t pixel = 0; pixel < cmyk.size(); pixel += 4) {
        for (std::size_t channel = 0; channel < Picture::channels; ++channel) {
            *rgb++ = multiplyLevels(cmyk[pixel + channel], cmyk[pixel + 3]);
        }
    }
}

class JpegReader {
public:
    JpegReader() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = onError;
        errors_.emit_message = onMessage;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    StoredPicture read(std::string_view bytes, const Admit& admit, int sideNeeded) {
        trap_.run([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_mem_src(&jpeg_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
            jpeg_save_markers(&jpeg_, exifMarker, 0xFFFF);
            jpeg_read_header(&jpeg_, TRUE);
            noticesMissingData_ = !jpeg_has_multiple_scans(&jpeg_) && !jpeg_.arith_code;
        });
        const PixelSize size = admit(jpeg_.image_width, jpeg_.image_height);
        if (sideNeeded > 0) {
            const int reduction = std::clamp(std::max(size.width, size.height) / sideNeeded, 1, 8);
            jpeg_.scale_num = 1;
            jpeg_.scale_denom = std::bit_floor(static_cast<unsigned>(reduction));
        }
        return {pixels(), orientation()};
    }

private:
    static JpegReader& readerOf(j_common_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }

    static void onError(j_common_ptr jpeg) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        jpeg->err->format_message(jpeg, message.data());
        readerOf(jpeg).trap_.fail(message.data());
    }

    static void onMessage(j_common_ptr jpeg, int level) {
        const bool isWarning = level < 0;
        if (isWarning && !readerOf(jpeg).tolerate(jpeg->err->msg_code)) {
            onError(jpeg);
        }
    }

    bool tolerate(int warning) {
        if (warning == JWRN_JPEG_EOF) {
            trap_.noteEndOfFile();
            return noticesMissingData_; // It may lack nothing but its end marker.
        }
        return warning == JWRN_EXTRANEOUS_DATA || warning == JWRN_JFIF_MAJOR || warning == JWRN_ADOBE_XFORM ||
               warning == JWRN_NOT_SEQUENTIAL;
    }

    Picture pixels() {
        const bool hasInks = jpeg_.num_components == 4;
        jpeg_.out_color_space = hasInks ? JCS_CMYK : JCS_RGB;
        trap_.run([&] { jpeg_start_decompress(&jpeg_); });

        const std::size_t width = jpeg_.output_width;
        Picture picture = blankPicture({static_cast<int>(width), static_cast<int>(jpeg_.output_height)});
        std::vector<std::uint8_t> inks(hasInks ? width * 4 : 0);
        trap_.run([&] {
            while (jpeg_.output_scanline < jpeg_.output_height) {
                std::uint8_t* row = &picture.rgb[jpeg_.output_scanline * width * Picture::channels];
                JSAMPROW target = hasInks ? inks.data() : row;
                jpeg_read_scanlines(&jpeg_, &target, 1);
                inksToRgb(inks, row);
            }
        });
        return picture;
    }

    Orientation orientation() const {
        for (auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (block.starts_with("Exif")) {
                return Orientation::fromExif(block);
            }
        }
        return {};
    }

    FailureTrap trap_{"JPEG"};
    jpeg_error_mgr errors_{};
    jpeg_decompress_struct jpeg_{};
    /// In a single Huffman scan, pixels that lack data raise a warning of their own. Elsewhere they need not.
    bool noticesMissingData_ = false;
};

} // namespace

StoredPicture decodeJpeg(std::string_view bytes, const Admit& admit, int sideNeeded) {
    return JpegReader().read(bytes, admit, sideNeeded);
}

} // namespace oodscope::images
