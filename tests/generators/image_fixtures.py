"""Writes tests/fixtures/images: small inputs, and the pixels that Pillow, torchvision and timm give."""

import hashlib
import io
import json
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageOps
from timm.data.transforms_factory import transforms_imagenet_eval
from torchvision import transforms

FOLDER = Path(__file__).resolve().parent.parent / "fixtures" / "images"
ORIENTATION_TAG = 0x0112
WIDTH, HEIGHT = 21, 14
AVIF_TOLERANCE = 3  # Builds of libavif round differently.


def pattern(width, height, channels=3):
    """Ramps with hard edges and no symmetry. The tests compute the same one."""
    y, x, channel = np.indices((height, width, channels))
    return ((x * (7 + channel) + y * (13 - 3 * channel) + x * y % 11 * 5 + channel * 80) % 256).astype(
        np.uint8
    )


def encoded(image, kind, **options):
    if kind == "AVIF":  # Builds of libavif differ in how they enlarge subsampled colour.
        options.setdefault("subsampling", "4:4:4")
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def as_shown(data):
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    if image.mode.startswith("I;16"):  # Pillow would clip it.
        return Image.fromarray((np.asarray(image) / 257).round().astype(np.uint8)).convert("RGB")
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def exif_with(orientation):
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = orientation
    return exif


def png_chunk(kind, contents):
    return struct.pack(">I", len(contents)) + kind + contents + struct.pack(">I", zlib.crc32(kind + contents))


def plain_files(rgb):
    """Each is (name, bytes), with a tolerance in levels where one is needed."""
    grey = rgb.convert("L")
    for extension, kind in [("png", "PNG"), ("tif", "TIFF"), ("bmp", "BMP")]:
        for mode in ["RGB", "L", "P", "1"]:
            yield f"mode-{mode.lower()}.{extension}", encoded(rgb.convert(mode), kind)
    yield "baseline.jpg", encoded(rgb, "JPEG")
    yield "progressive.jpg", encoded(rgb, "JPEG", progressive=True, subsampling="4:2:2")
    yield (
        "restarts.jpg",
        encoded(rgb, "JPEG", restart_marker_blocks=1, subsampling="4:4:4"),
    )
    yield "grey.jpg", encoded(grey, "JPEG")
    yield "png-named.jpg", encoded(rgb, "PNG")
    yield "lossy.webp", encoded(rgb, "WEBP")
    yield "lossless.webp", encoded(rgb, "WEBP", lossless=True)
    yield "still.gif", encoded(rgb.quantize(32), "GIF")
    yield "lzw.tif", encoded(rgb, "TIFF", compression="tiff_lzw")
    yield "jpeg.tif", encoded(rgb, "TIFF", compression="jpeg")
    yield "big.tif", encoded(rgb, "TIFF", big_tiff=True)
    yield "still.avif", encoded(rgb, "AVIF"), AVIF_TOLERANCE
    yield "grey.avif", encoded(grey, "AVIF", subsampling="4:0:0"), AVIF_TOLERANCE
    yield (
        "grey-limited.avif",
        encoded(grey, "AVIF", subsampling="4:0:0", range="limited"),
        AVIF_TOLERANCE,
    )
    yield "one-pixel.avif", encoded(rgb.crop((0, 0, 1, 1)), "AVIF"), AVIF_TOLERANCE
    yield "one-pixel.webp", encoded(rgb.crop((0, 0, 1, 1)), "WEBP", lossless=True)


def deep_and_ink_files():
    deep = Image.fromarray(np.linspace(0, 65535, WIDTH * HEIGHT).astype(np.uint16).reshape(HEIGHT, WIDTH))
    yield "sixteen-bit.png", encoded(deep, "PNG")
    yield "sixteen-bit.tif", encoded(deep, "TIFF"), 1
    inks = Image.frombytes("CMYK", (WIDTH, HEIGHT), pattern(WIDTH, HEIGHT, 4).tobytes())
    yield "cmyk.tif", encoded(inks, "TIFF"), 1
    cmyk = encoded(inks, "JPEG")
    yield "cmyk.jpg", cmyk
    transform = cmyk.index(b"Adobe") + 11
    yield "ycck.jpg", cmyk[:transform] + b"\x02" + cmyk[transform + 1 :]


def transparent_files(rgb):
    rgba = Image.fromarray(pattern(WIDTH, HEIGHT, 4))
    for extension, kind in [("png", "PNG"), ("tif", "TIFF")]:
        yield f"alpha.{extension}", encoded(rgba, kind)
        yield f"grey-alpha.{extension}", encoded(rgba.convert("LA"), kind)
    yield (
        "fourth-band.tif",
        encoded(Image.frombytes("RGBX", rgba.size, rgba.tobytes()), "TIFF"),
    )
    yield "alpha.webp", encoded(rgba, "WEBP", lossless=True)
    yield "alpha.avif", encoded(rgba, "AVIF"), AVIF_TOLERANCE
    yield "palette-key.png", encoded(rgb.quantize(8), "PNG", transparency=3)
    yield "palette-key.gif", encoded(rgb.quantize(8), "GIF", transparency=3)
    grey = rgb.convert("L")
    yield "grey-key.png", encoded(grey, "PNG", transparency=grey.getpixel((2, 2)))

    bgra = np.asarray(rgba)[::-1, :, [2, 1, 0, 3]].tobytes()
    masks = struct.pack("<3I", 0xFF0000, 0xFF00, 0xFF)
    for name, header_length, rest in [
        ("padded.bmp", 40, masks),
        ("alpha.bmp", 108, masks + struct.pack("<I", 0xFF000000) + bytes(52)),
    ]:
        header = struct.pack("<IiiHHI20x", header_length, WIDTH, HEIGHT, 1, 32, 3) + rest
        start = 14 + len(header)
        yield (
            name,
            b"BM" + struct.pack("<I4xI", start + len(bgra), start) + header + bgra,
        )


def animated_files(rgb):
    frames = {"save_all": True, "append_images": [ImageOps.invert(rgb)]}
    for extension, kind in [
        ("gif", "GIF"),
        ("png", "PNG"),
        ("webp", "WEBP"),
        ("tif", "TIFF"),
    ]:
        yield f"two-frames.{extension}", encoded(rgb, kind, **frames)
    yield "two-frames.avif", encoded(rgb, "AVIF", **frames), AVIF_TOLERANCE


def turned_files(rgb):
    small = rgb.crop((0, 0, 6, 4))
    for orientation in range(1, 9):
        for extension, kind in [
            ("jpg", "JPEG"),
            ("png", "PNG"),
            ("webp", "WEBP"),
            ("tif", "TIFF"),
        ]:
            yield (
                f"turned-{orientation}.{extension}",
                encoded(small, kind, exif=exif_with(orientation)),
            )
        yield (
            f"turned-{orientation}.avif",
            encoded(small, "AVIF", exif=exif_with(orientation)),
            AVIF_TOLERANCE,
        )
    png = encoded(small, "PNG")
    late_exif = png_chunk(b"eXIf", exif_with(6).tobytes().removeprefix(b"Exif\0\0"))
    yield "turned-after-pixels.png", png[:-12] + late_exif + png[-12:]


def blemished_files(rgb):
    """Libraries warn of these, but no pixel is lost."""
    jpeg = encoded(rgb, "JPEG")
    tables = jpeg.index(b"\xff\xdb")
    yield "stray-bytes.jpg", jpeg[:tables] + b"\x01\x02\x03" + jpeg[tables:]
    yield "trailing-data.jpg", jpeg + b"a motion photo keeps its video here"
    yield "odd-version.jpg", jpeg.replace(b"JFIF\0\x01", b"JFIF\0\x07")
    yield "bad-profile.png", encoded(rgb, "PNG", icc_profile=b"not a profile")


def refused_files(rgb):
    yield "floating-point.tif", encoded(rgb.convert("F"), "TIFF")
    for name, extras in [("bands.tif", ["unspecified"] * 2), ("deep-grey-alpha.tif", ["unassalpha"])]:
        buffer = io.BytesIO()
        samples = pattern(WIDTH, HEIGHT, 1 + len(extras)).astype(np.uint16) * 257
        tifffile.imwrite(
            buffer, samples, photometric="minisblack", planarconfig="contig", extrasamples=extras
        )
        yield name, buffer.getvalue()

    def patched(data, offset, form, *values):
        data = bytearray(data)
        struct.pack_into(form, data, offset, *values)
        return bytes(data)

    side = 30000
    png = encoded(rgb, "PNG")
    for name, size in [("huge.png", (side, side)), ("too-long.png", (2_000_000, 1))]:
        yield (
            name,
            png[:8] + png_chunk(b"IHDR", patched(png[16:29], 0, ">II", *size)) + png[33:],
        )
    jpeg = encoded(rgb, "JPEG")
    yield "huge.jpg", patched(jpeg, jpeg.index(b"\xff\xc0") + 5, ">HH", side, side)
    yield "huge.gif", patched(encoded(rgb.quantize(4), "GIF"), 6, "<HH", side, side)
    yield "huge.bmp", patched(encoded(rgb, "BMP"), 18, "<ii", side, -side)
    avif = encoded(rgb, "AVIF")
    yield "huge.avif", patched(avif, avif.index(b"ispe") + 8, ">II", side, side)
    webp = encoded(rgb, "WEBP", exif=exif_with(1))
    yield "huge.webp", webp[:24] + (side - 1).to_bytes(3, "little") * 2 + webp[30:]
    tiff = encoded(rgb, "TIFF", compression="tiff_lzw")
    first_value = struct.unpack_from("<I", tiff, 4)[0] + 10
    yield (
        "huge.tif",
        patched(patched(tiff, first_value, "<H", side), first_value + 12, "<H", side),
    )


def decode_case(name, data, tolerance=0):
    (FOLDER / "readable" / name).write_bytes(data)
    shown = as_shown(data)
    return {
        "file": name,
        "tolerance": tolerance,
        "size": shown.size,
        "rgb": shown.tobytes().hex(),
    }


def preprocess_case(source, size, resize, crop=1.0, interpolation="bilinear", resized=None):
    """`resized` is the shorter side that torchvision is given; without it, timm works it out."""
    image = Image.fromarray(pattern(*source))
    kernel = Image.Resampling[interpolation.upper()]
    if resize == "stretch":
        fitted = image.resize(size, kernel)
    elif resize == "pad":
        fitted = ImageOps.pad(image, size, kernel)
    elif resized:
        fitted = transforms.CenterCrop(size[::-1])(transforms.Resize(resized, kernel)(image))
    else:
        steps = transforms_imagenet_eval(size[::-1], crop_pct=crop, interpolation=interpolation).transforms
        fitted = transforms.Compose(steps[:2])(image)
    settings = {
        "source": source,
        "size": size,
        "resize": resize,
        "crop": crop,
        "interpolation": interpolation,
    }
    return settings | {"sha256": hashlib.sha256(fitted.tobytes()).hexdigest()}


def preprocess_cases():
    # 500, 499 and 503 leave odd margins, whose halves round up and down.
    for source in [
        (500, 375),
        (375, 499),
        (503, 375),
        (224, 224),
        (256, 300),
        (33, 32),
        (1, 1),
        (1600, 1203),
    ]:
        yield preprocess_case(source, (224, 224), "crop", 0.875, resized=256)
        yield preprocess_case(source, (224, 224), "crop", 0.95, "bicubic")
        yield preprocess_case(source, (96, 160), "crop", 0.9, "bicubic")
        yield preprocess_case(source, (32, 32), "crop")
        yield preprocess_case(source, (45, 32), "stretch", interpolation="bicubic")
        yield preprocess_case(source, (64, 47), "pad")
    for resized in [232, 236, 246, 255]:
        yield preprocess_case((500, 375), (224, 224), "crop", 224 / resized, resized=resized)
    yield preprocess_case((500, 375), (7, 5), "stretch")
    for strip in [(1, 5000), (5000, 1)]:
        yield preprocess_case(strip, (32, 32), "crop", 0.875)
        yield preprocess_case(strip, (224, 224), "stretch", interpolation="bicubic")


def write(name, cases):
    lines = ",\n".join(json.dumps(case) for case in cases)
    (FOLDER / name).write_text(f"[\n{lines}\n]\n")


def main():
    for name in ["readable", "refused"]:
        shutil.rmtree(FOLDER / name, ignore_errors=True)
        (FOLDER / name).mkdir(parents=True)
    rgb = Image.fromarray(pattern(WIDTH, HEIGHT))
    files = [
        *plain_files(rgb),
        *deep_and_ink_files(),
        *transparent_files(rgb),
        *animated_files(rgb),
        *turned_files(rgb),
        *blemished_files(rgb),
    ]
    write("readable.json", [decode_case(*file) for file in files])
    for name, data in refused_files(rgb):
        (FOLDER / "refused" / name).write_bytes(data)
    write("preprocess.json", preprocess_cases())


if __name__ == "__main__":
    main()
