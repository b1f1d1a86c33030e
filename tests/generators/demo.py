"""Lays out the demo's images, and packs them with the trained models. docs/demo.md has the commands.

demo.py images FASHION_MNIST_FOLDER WORK   writes WORK/train, WORK/val and WORK/demo
demo.py pack WORK/demo demo.zip
"""

import gzip
import string
import sys
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

NAMES = ["t-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot"]
# The last two are held out. That was fixed before any model was trained.
KNOWN = 8
SIDE = 28


def read_split(folder, split):
    def body(name, header):
        return np.frombuffer(gzip.decompress((folder / name).read_bytes()), np.uint8, offset=header)

    images = body(f"{split}-images-idx3-ubyte.gz", 16).reshape(-1, SIDE, SIDE)
    return images, body(f"{split}-labels-idx1-ubyte.gz", 8)


def save(pixels, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(file, optimize=True)


def save_classes(split, classes, most, folder, skip=0):
    images, labels = split
    for label in classes:
        for index in np.flatnonzero(labels == label)[skip:][:most]:
            save(images[index], folder / NAMES[label] / f"{index:05}.png")


def drawn_character(random):
    scale = 4
    canvas = Image.new("L", (SIDE * scale, SIDE * scale))
    ImageDraw.Draw(canvas).text(
        tuple(SIDE * scale / 2 + random.uniform(-6, 6, 2)),
        random.choice(list(string.ascii_uppercase + string.digits)),
        fill=int(random.integers(150, 256)),
        font=ImageFont.load_default(size=int(random.integers(76, 104))),
        anchor="mm",
        stroke_width=int(random.integers(0, 5)),
    )
    turned = canvas.rotate(random.uniform(-20, 20), Image.Resampling.BICUBIC)
    return np.asarray(turned.resize((SIDE, SIDE), Image.Resampling.LANCZOS))


def write_images(fashion, work):
    train, test = read_split(fashion, "train"), read_split(fashion, "t10k")
    demo = work / "demo"
    save_classes(train, range(KNOWN), None, work / "train")
    save_classes(train, range(KNOWN), 50, demo / "fit" / "training sample")
    save_classes(test, range(KNOWN), 125, demo / "id" / "held out")
    # PROSER sets its bias on these, so they are none of the demo's own.
    save_classes(test, range(KNOWN), 250, work / "val", skip=125)
    save_classes(test, range(KNOWN, len(NAMES)), 150, demo / "ood" / "unseen classes")
    random = np.random.default_rng(0)
    for index in range(200):
        save(drawn_character(random), demo / "ood" / "characters" / f"{index:03}.png")
    for index in range(50):
        uniform = random.integers(0, 256, (SIDE, SIDE), np.uint8)
        gaussian = random.normal(128, 64, (SIDE, SIDE)).clip(0, 255).astype(np.uint8)
        save(uniform, demo / "ood" / "noise" / f"uniform-{index:02}.png")
        save(gaussian, demo / "ood" / "noise" / f"gaussian-{index:02}.png")


def pack(folder, archive):
    with zipfile.ZipFile(archive, "w") as out:
        for file in sorted(path for path in folder.rglob("*") if path.is_file()):
            # ZipInfo's fixed date makes the same files give the same archive.
            out.writestr(zipfile.ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes())


if __name__ == "__main__":
    {"images": write_images, "pack": pack}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
