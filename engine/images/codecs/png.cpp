// Uses libpng itself. Through OpenCV, its warnings would go to the standard error stream.
#include "images/codecs/codecs.h"
#include "images/codecs/failure_trap.h"

#include <png.h>

#include <cstring>
#include <new>

namespace oodscope::images {
namespace {

class PngReader {
public:
    explicit PngReader(std::string_view bytes)
        : unread_(bytes), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
          info_(png_create_info_struct(png_)) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    StoredPicture read(const Admit& admit) {
        if (info_ == nullptr) {
            throw std::bad_alloc();
        }
        trap_.run([&] { readHeader(); });
        const PixelSize size = admit(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
        Picture picture = pixels(size);
        // EXIF may follow the pixels. Those are whole by now, so damage after them is no failure.
        trap_.attempt([&] { png_read_end(png_, info_); });
        return {std::move(picture), orientation()};
    }

private:
    static void onError(png_structp png, const char* message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->trap_.fail(message);
    }

    static void onRead(png_structp png, png_bytep target, std::size_t length) {
        PngReader& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
        if (length > reader.unread_.size()) {
            reader.trap_.noteEndOfFile();
            reader.trap_.fail("");
        }
        std::memcpy(target, reader.unread_.data(), length);
        reader.unread_.remove_prefix(length);
    }

    void readHeader() {
        png_set_error_fn(png_, this, onError, [](png_structp, const char*) {});
        png_set_read_fn(png_, this, onRead);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours apply, and say what they are.
        // Text and colour profiles would be inflated for nothing.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                    reinterpret_cast<png_const_bytep>("eXIf"), 1);
        png_read_info(png_, info_);
    }

    Picture pixels(PixelSize size) {
        int passes = 1;
        trap_.run([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        const std::size_t rowBytes = png_get_rowbytes(png_, info_);
        std::vector<std::uint8_t> samples(rowBytes * static_cast<std::size_t>(size.height));
        trap_.run([&] {
            for (int pass = 0; pass < passes; ++pass) {
                for (std::size_t row = 0; row < samples.size(); row += rowBytes) {
                    png_read_row(png_, &samples[row], nullptr);
                }
            }
        });
        return png_get_channels(png_, info_) == 4 ? overWhite(size, samples)
                                                  : Picture{size, std::move(samples)};
    }

    Orientation orientation() const {
        png_uint_32 length = 0;
        png_bytep exif = nullptr;
        png_get_eXIf_1(png_, info_, &length, &exif);
        return Orientation::fromExif({reinterpret_cast<const char*>(exif), length});
    }

    FailureTrap trap_{"PNG"};
    std::string_view unread_;
    png_structp png_;
    png_infop info_;
};

} // namespace

StoredPicture decodePng(std::string_view bytes, const Admit& admit) {
    return PngReader(bytes).read(admit);
}

} // namespace oodscope::images
