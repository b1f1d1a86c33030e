#include "images/decode.h"

#include "images/budget.h"
#include "images/codecs/codecs.h"
#include "images/image_file.h"
#include "images/opencv.h"
#include "images/resample.h"
#include "images/signature.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace oodscope {
namespace {

using namespace images;

constexpr std::uint64_t million = 1'000'000;
constexpr std::uint64_t mostPixels = 500 * million;
constexpr std::uint64_t longestAllowedSide = million;
constexpr std::uint64_t mostFileBytes = 2'000 * million;

Budget& fileBytesInFlight() {
    static Budget budget(512 * million);
    return budget;
}

Budget& pixelsInFlight() {
    static Budget budget(200 * million);
    return budget;
}

/// Small amounts are bounded by the number of threads, and need not queue behind large ones.
void borrow(std::optional<Budget::Loan>& loan, Budget& budget, std::uint64_t amount) {
    if (amount > million) {
        loan.emplace(budget, amount);
    }
}

PixelSize checkedSize(std::uint64_t width, std::uint64_t height) {
    const auto refusal = [&](std::string_view fault) {
        return InputError("its header claims " + std::to_string(width) + " × " + std::to_string(height) +
                          " pixels, " + std::string(fault));
    };
    if (width == 0 || height == 0) {
        throw refusal("which is no picture");
    }
    if (width > mostPixels / height) {
        throw refusal("over the limit of " + std::to_string(mostPixels / million) + " megapixels");
    }
    if (std::max(width, height) > longestAllowedSide) {
        throw refusal("over the limit of " + std::to_string(longestAllowedSide) + " on a side");
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

Format recognise(ImageFile& file) {
    constexpr std::size_t oneRead = 16'384; // All of a small file, which then needs no second read.
    const std::string_view head = file.head(oneRead);
    if (const auto format = formatOf(head)) {
        return *format;
    }
    if (head.empty()) {
        throw InputError("the file is empty");
    }
    if (const std::string_view name = unsupportedFormatOf(head); !name.empty()) {
        throw InputError(std::string(name) + " images are not supported; convert it to PNG or JPEG");
    }
    if (head.starts_with("version https://git-lfs")) {
        throw InputError("it is a Git LFS pointer; run \"git lfs pull\" to get the image");
    }
    throw InputError("it is not a JPEG, PNG, WebP, TIFF, BMP, GIF or AVIF image");
}

StoredPicture decodeAs(Format format, ImageFile& file, const Admit& admit, int sideNeeded) {
    switch (format) {
    case Format::Jpeg:
        return decodeJpeg(file.contents(), admit, sideNeeded);
    case Format::Png:
        return decodePng(file.contents(), admit);
    case Format::Tiff:
        return decodeTiff(file.descriptor(), admit);
    case Format::WebP:
        return decodeWebP(file.contents(), admit);
    case Format::Bmp:
        return decodeBmp(file.contents(), admit);
    case Format::Gif:
        return decodeGif(file.contents(), admit);
    case Format::Avif:
        return decodeAvif(file.contents(), admit);
    }
    throw std::logic_error("a format has no codec");
}

/// An upright picture, with its share of the pixel budget.
class LentPicture {
public:
    LentPicture(const std::filesystem::path& path, int sideNeeded) {
        prepareOpenCv();
        try {
            StoredPicture stored = read(path, sideNeeded);
            setUpright(stored.picture, stored.orientation);
            picture_ = std::move(stored.picture);
        } catch (const std::bad_alloc&) {
            throw InputError("there is not enough memory to decode it");
        }
    }

    const Picture& picture() const { return picture_; }
    const FileStamp& stamp() const { return stamp_; }

private:
    // Bytes are always borrowed before pixels, so no two threads can wait for each other.
    StoredPicture read(const std::filesystem::path& path, int sideNeeded) {
        std::optional<Budget::Loan> bytesLoan;
        ImageFile file(path);
        stamp_ = file.stamp();
        const Format format = recognise(file);
        if (format != Format::Tiff && stamp_.size > mostFileBytes) {
            throw InputError("the file is over the limit of " + std::to_string(mostFileBytes / million) +
                             " MB");
        }
        borrow(bytesLoan, fileBytesInFlight(), stamp_.size);
        const Admit admit = [this](std::uint64_t width, std::uint64_t height) {
            const PixelSize size = checkedSize(width, height);
            borrow(pixelsLoan_, pixelsInFlight(), size.area());
            return size;
        };
        StoredPicture stored = decodeAs(format, file, admit, sideNeeded);
        file.requireUnchanged();
        return stored;
    }

    std::optional<Budget::Loan> pixelsLoan_;
    Picture picture_;
    FileStamp stamp_;
};

} // namespace

FileStamp withPicture(const std::filesystem::path& file, const std::function<void(const Picture&)>& use) {
    const LentPicture lent(file, 0);
    use(lent.picture());
    return lent.stamp();
}

Picture decodePreview(const std::filesystem::path& file, int longestSide) {
    const LentPicture lent(file, longestSide);
    const PixelSize size = lent.picture().size;
    const double scale = std::min(1.0, static_cast<double>(longestSide) / std::max(size.width, size.height));
    const auto shrunk = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
    Picture preview = blankPicture({shrunk(size.width), shrunk(size.height)});
    resample(lent.picture(), Window::whole(preview.size.width), Window::whole(preview.size.height),
             Interpolation::Bilinear, preview.rgb);
    return preview;
}

} // namespace oodscope
