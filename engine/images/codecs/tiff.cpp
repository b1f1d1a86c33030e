// Uses libtiff itself. OpenCV gives no size before it allocates, and does not say what a fourth channel
// holds.
#include "images/codecs/codecs.h"
#include "images/image_file.h"
#include "images/opencv.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include <unistd.h>

namespace oodscope::images {
namespace {

/// The first thing that libtiff complained of.
using Complaint = std::array<char, 1024>;

int onError(TIFF*, void* data, const char*, const char* format, va_list arguments) {
    Complaint& complaint = *static_cast<Complaint*>(data);
    if (complaint.front() == '\0') {
        std::vsnprintf(complaint.data(), complaint.size(), format, arguments);
    }
    return 1;
}

/// Warnings are about odd tags, except those of the JPEG library, which fills in lost data.
int onWarning(TIFF* tiff, void* data, const char* module, const char* format, va_list arguments) {
    const bool isFromJpeg = module != nullptr && std::string_view(module) == "JPEGLib";
    return isFromJpeg ? onError(tiff, data, module, format, arguments) : 1;
}

/// TIFFCleanup leaves the descriptor to its owner.
using Tiff = std::unique_ptr<TIFF, decltype(&TIFFCleanup)>;

Tiff openTiff(int descriptor, Complaint& complaint) {
    constexpr tmsize_t largestStrip = tmsize_t{1} << 32;
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, &complaint);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), onWarning, &complaint);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largestStrip);
    // "m" forbids mapping, which would crash on a file that shrinks meanwhile.
    return {TIFFFdOpenExt(descriptor, "TIFF", "rm", options.get()), TIFFCleanup};
}

template <typename Value>
Value field(const Tiff& tiff, std::uint32_t tag) {
    Value value = 0;
    TIFFGetFieldDefaulted(tiff.get(), tag, &value);
    return value;
}

/// A read that fell short leaves the file's position at or past its end.
InputError readFailure(int descriptor, const Complaint& complaint) {
    const off_t position = lseek(descriptor, 0, SEEK_CUR);
    return position >= lseek(descriptor, 0, SEEK_END) ? InputError(endsEarly)
                                                      : undecodable("TIFF", complaint.data());
}

enum class Alpha : std::uint8_t { None, Straight, Premultiplied };

bool isGrey(const TIFFRGBAImage& image) {
    return image.photometric == PHOTOMETRIC_MINISBLACK || image.photometric == PHOTOMETRIC_MINISWHITE;
}

/// What the fourth byte of libtiff's pixels means.
Alpha alphaOf(const TIFFRGBAImage& image) {
    std::uint16_t extraSamples = 0;
    const std::uint16_t* meanings = nullptr;
    TIFFGetFieldDefaulted(image.tif, TIFFTAG_EXTRASAMPLES, &extraSamples, &meanings);
    if (extraSamples == 0 || meanings[0] == EXTRASAMPLE_UNSPECIFIED) {
        return Alpha::None; // Padding, or a band such as infrared.
    }
    // It multiplies colours by their alpha, except for grey that is interleaved with it.
    return isGrey(image) && image.isContig != 0 && meanings[0] == EXTRASAMPLE_UNASSALPHA
               ? Alpha::Straight
               : Alpha::Premultiplied;
}

/// Of such a file, libtiff would read the first band alone.
void requireAllBandsRead(const TIFFRGBAImage& image) {
    if (!isGrey(image) || image.samplesperpixel == 1) {
        return;
    }
    if (image.samplesperpixel > 2 || alphaOf(image) == Alpha::None) {
        throw InputError("it has several bands, and does not say which colours they are; convert it to RGB");
    }
    if (image.bitspersample != 8 && image.isContig != 0) {
        throw InputError("it is grey with transparency, at more than 8 bits; convert it to PNG");
    }
}

Picture rasterOverWhite(PixelSize size, std::span<const std::uint32_t> raster, Alpha meaning) {
    Picture picture = blankPicture(size);
    std::uint8_t* out = picture.rgb.data();
    for (const std::uint32_t pixel : raster) {
        const unsigned alpha = meaning == Alpha::None ? 255 : TIFFGetA(pixel);
        for (const unsigned level : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)}) {
            const unsigned shown = meaning == Alpha::Straight ? multiplyLevels(level, alpha) : level;
            *out++ = static_cast<std::uint8_t>(std::min(shown + 255 - alpha, 255U));
        }
    }
    return picture;
}

} // namespace

StoredPicture decodeTiff(int descriptor, const Admit& admit) {
    Complaint complaint{};
    const Tiff tiff = openTiff(descriptor, complaint);
    if (!tiff) {
        throw readFailure(descriptor, complaint);
    }
    const PixelSize size = admit(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                                 field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH));
    const auto sampleFormat = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
    if (sampleFormat != SAMPLEFORMAT_UINT && sampleFormat != SAMPLEFORMAT_VOID) {
        throw InputError("its samples are signed or floating-point, so black and white are not defined; "
                         "convert it to 8 or 16 bits");
    }

    TIFFRGBAImage image{};
    constexpr int stopOnError = 1;
    if (TIFFRGBAImageBegin(&image, tiff.get(), stopOnError, complaint.data()) == 0) {
        throw undecodable("TIFF", complaint.data());
    }
    const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> ending(&image, TIFFRGBAImageEnd);
    requireAllBandsRead(image);
    image.req_orientation = image.orientation; // libtiff can flip but not turn, so it is to do neither.
    std::vector<std::uint32_t> raster(size.area());
    complaint.front() = '\0';
    if (TIFFRGBAImageGet(&image, raster.data(), image.width, image.height) == 0 ||
        complaint.front() != '\0') {
        throw readFailure(descriptor, complaint);
    }
    return {rasterOverWhite(size, raster, alphaOf(image)), Orientation::fromTag(image.orientation)};
}

} // namespace oodscope::images
