"""Times each feature of the command line on 10,000 and 100,000 real files.

usage: growth.py CLI MODEL CIFAR_TRAIN SCRATCH

CIFAR_TRAIN has CIFAR-10's 50,000 training images in a folder for each class. Half of a job is those, as id,
and half the same turned upside down, as ood. SCRATCH keeps the images, and a workspace of each size.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image

SIZES = (10_000, 100_000)
PREPROCESSING = "--size 32 --crop 1 --interpolation bilinear --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225"
# In order: each finds in the cache what those before it have left.
STEPS = {
    "Files to scores, no cache": "--no-cache",
    "The same, filling the cache": "--save job.oodscope",
    "Again, from the cache": "",
    "CSV, JSON and the threshold": "--csv scores.csv --json scores.json --export-threshold threshold.json",
    "A fitted temperature": "--temperature fit",
    "A cap on the error": "--max-error 0.01",
    "All scores": "--scores all",
    "Label and duplicate checks": "--issues",
    "The report, with its map": "--report audit.html",
}


def make_job(train: Path, folder: Path, images: int) -> None:
    files = sorted(train.glob("*/*.png"))
    for file in files[:: 2 * len(files) // images]:
        own, turned = (folder / role / file.relative_to(train) for role in ("id", "ood"))
        own.parent.mkdir(parents=True, exist_ok=True)
        turned.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, own)
        Image.open(file).transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(turned, compress_level=1)


def seconds_of(command: list[str], folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"OODSCOPE_CACHE": str(folder / "cache")},
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - began


def main() -> None:
    cli, model, train, scratch = (Path(argument).resolve() for argument in sys.argv[1:])
    folders = [scratch / str(size) for size in SIZES]
    for size, folder in zip(SIZES, folders, strict=True):
        if not folder.exists():
            make_job(train, folder, size)
        shutil.rmtree(folder / "cache", ignore_errors=True)
    score = [str(cli), "score", str(model), *PREPROCESSING.split(), "--id", "id", "--ood", "ood"]
    for name, flags in STEPS.items():
        small, large = (seconds_of(score + flags.split(), folder) for folder in folders)
        print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
