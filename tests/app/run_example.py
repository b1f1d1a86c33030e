"""Drives the manual's Python for numpy_example_test.cpp, which puts it in FOLDER.

judge FOLDER: prints the verdict and score of each image, with a model that looks up oodscope's own outputs.
pixels FOLDER: prints the largest difference from oodscope's pixels for each image.
"""

import json
import sys
from pathlib import Path

import numpy as np

task, folder = sys.argv[1], Path(sys.argv[2])
sys.path.insert(0, str(folder))
rule = json.loads((folder / "t.json").read_bytes())
settings = rule["preprocessing"]
pixels = np.fromfile(folder / "pixels", np.uint8).reshape(
    -1, settings["size"]["height"], settings["size"]["width"], 3
)


def judge():
    from threshold import Threshold

    rows = np.fromfile(folder / "rows", np.float32).reshape(len(pixels), -1)
    classes = len(rule["classes"])
    channels = [2, 1, 0] if settings["bgr"] else [0, 1, 2]
    inputs = np.stack(
        [(pixels[..., c] / 255 - settings["mean"][c]) / settings["std"][c] for c in channels], 1
    )

    def model(batch):
        known = [next(i for i, given in enumerate(inputs) if np.allclose(given, x, atol=1e-5)) for x in batch]
        arrays = np.split(rows[known], np.cumsum([classes, rule["model"]["features"], classes]), axis=1)
        return {name: a for name, a in zip(("logits", "features", "h", "g"), arrays, strict=True) if a.size}

    # The first two are the check images.
    for accepted, score in zip(*Threshold(folder / "t.json", model).judge(pixels[2:]), strict=True):
        print(int(accepted), float(score))


def compare_pixels():
    from pixels import load_pixels

    for path, ours in zip((folder / "paths").read_text().splitlines(), pixels, strict=True):
        print(np.abs(load_pixels(path, settings).astype(int) - ours).max())


{"judge": judge, "pixels": compare_pixels}[task]()
