"""pillow_pixels.py FOLDER OUT: writes each image that Pillow reads as OUT/NAME.ppm, under our two rules."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError


def as_shown(image):
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # Pillow would clip it.
        deep = np.asarray(image)
        grey = np.where(deep == image.info.get("transparency"), 255, (deep / 257).round())
        return Image.fromarray(grey.astype(np.uint8)).convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


if __name__ == "__main__":
    for file in Path(sys.argv[1]).rglob("*.*"):
        try:
            as_shown(Image.open(file)).save(Path(sys.argv[2]) / f"{file.name}.ppm")
        except UnidentifiedImageError:
            pass  # No image, or an AVIF where Pillow was built without it.
