"""detectors.py CLI COCO [PART…] [--images N] [--keep FOLDER]

Holds DETR and the figures on its boxes against transformers, pycocotools and netcal. COCO holds val2017 and
instances_val2017.json. The parts are layers, figures, speed and calibration; the default is all.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from box_oracles import coco_figures, every_layer
from huggingface_hub import snapshot_download
from PIL import Image
from safetensors.torch import load_file, save_file
from transformers import DetrForObjectDetection, DetrImageProcessorPil

MODEL = "facebook/detr-resnet-50"


class Bench:
    def __init__(self, given, work):
        self.cli, self.work = given.cli, work
        self.folder, self.labels = given.coco / "val2017", given.coco / "instances_val2017.json"
        self.files = sorted(self.folder.iterdir())
        self.timed = self.files[: given.images]
        self.model = Path(snapshot_download(MODEL))
        self.processor = DetrImageProcessorPil.from_pretrained(self.model)

    def run(self, *arguments):
        began = time.perf_counter()
        done = subprocess.run([self.cli, *arguments], capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return time.perf_counter() - began

    def score(self, model, *arguments):
        self.run("score", model, "--labels", self.labels, *arguments, "--json", self.work / "figures.json")
        return json.loads((self.work / "figures.json").read_text())["sets"]

    def peer(self):
        return DetrForObjectDetection.from_pretrained(self.model).eval()

    def pixels_of(self, file):
        return self.processor(Image.open(file).convert("RGB"), return_tensors="pt").pixel_values

    def copy(self, name, files):
        (self.work / name).mkdir(exist_ok=True)
        for file in files:
            if not (self.work / name / file.name).exists():
                shutil.copy(file, self.work / name)
        return self.work / name

    def layers(self):
        inputs = {file.stem: self.pixels_of(file).contiguous() for file in self.files[:4]}
        files = [self.work / "in.safetensors", self.work / "out.safetensors"]
        save_file(inputs, files[0])
        subprocess.run(
            [self.cli.with_name("oodscope-detr-outputs"), self.model / "model.safetensors", *files],
            check=True,
        )
        ours, peer = load_file(files[1]), self.peer()
        for name, pixels in inputs.items():
            for part, theirs in zip(("logits", "boxes"), every_layer(peer, pixels), strict=True):
                gaps = (ours[f"{name}.{part}"] - theirs).abs().amax((1, 2))
                print(f"{name} {tuple(pixels.shape[2:])} {part}, by layer:", *(f"{gap:.1e}" for gap in gaps))

    def figures(self):
        results = self.work / "results.json"
        ours = self.score(self.model, "--id", self.folder, "--boxes", results)[0]
        theirs = coco_figures(self.labels, results)
        mine = ours["boxes"] | {"ap": ours["ap"], "ap50": ours["boxes"]["methods"][0]["ap50"]}
        for key in ("ap", "ap50", "d_ece", "matched", "false", "missed"):
            print(f"{key}: {mine[key]:.9g}, against {theirs[key]:.9g}")

    def speed(self):
        """An image at a time, since a batch would be padded. Start-up is left out on both sides."""
        folder, peer = self.copy("timed", self.timed), self.peer()
        peer(self.pixels_of(self.timed[0]))
        began, theirs = time.perf_counter(), []
        for file in self.timed:
            size = Image.open(file).size[::-1]
            theirs.append(
                self.processor.post_process_object_detection(peer(self.pixels_of(file)), 0, [size])[0]
            )
        peer_seconds = time.perf_counter() - began
        results = self.work / "timed.json"
        seconds = self.run("score", self.model, "--audit", folder, "--no-cache", "--boxes", results)
        seconds -= self.run("info", self.model)
        ours = torch.tensor([box["score"] for box in json.loads(results.read_text())])
        gap = (
            (ours - torch.cat([found["scores"].sort(descending=True).values for found in theirs])).abs().max()
        )
        rate, peer_rate = len(self.timed) / seconds, len(self.timed) / peer_seconds
        print(f"{rate:.2f} images/s against {peer_rate:.2f}: {rate / peer_rate:.2f} times")
        print(f"From the files, the scores of {len(ours)} boxes differ by at most {gap:.1e}")

    def calibration(self):
        """Each half of the images is judged by a model that was fine-tuned on the other."""
        corrupted = self.work / "corrupted"
        if not corrupted.exists():
            self.run("corrupt", self.folder, corrupted, "--kind", "random", "--severity", "random")
        pooled = {"clean": [], "corrupted": []}
        for half in (0, 1):
            tuned = self.work / f"cal-detr-{half}.safetensors"
            if not tuned.exists():
                data = ["--data", self.copy(f"clean-{half}", self.files[half::2]), "--labels", self.labels]
                seconds = self.run(
                    "train",
                    "--head",
                    "cal-detr",
                    "--from",
                    self.model,
                    *data,
                    "--val-share",
                    "0",
                    "--out",
                    tuned,
                )
                print(f"Fine-tuned on half {half} in {seconds:.0f} s", flush=True)
            for name, source in (("clean", self.folder), ("corrupted", corrupted)):
                other = self.copy(
                    f"{name}-{1 - half}", [source / file.name for file in self.files[1 - half :: 2]]
                )
                self.score(tuned, "--id", other, "--boxes", self.work / "half.json")
                pooled[name] += json.loads((self.work / "half.json").read_text())
        for place, (name, results) in enumerate(pooled.items()):
            file = self.work / f"cal-detr-{name}.json"
            file.write_text(json.dumps(results))
            print(name)
            for row in self.score(self.model, "--id", self.folder, "--audit", corrupted, "--against", file)[
                place
            ]["boxes"]["methods"]:
                figures = (
                    "{} {:.3f} [{:.3f}, {:.3f}]".format(key, row[key], *row[key + "_interval"])
                    for key in ("d_ece", "change", "ap")
                    if row[key] is not None
                )
                own = f"own {row['own_boxes']} boxes {row['own_d_ece']:.3f}"
                print(
                    f"  {row['title']}: {row['boxes']} boxes, floor {row['d_ece_noise_floor']:.3f}",
                    *figures,
                    own,
                    sep=", ",
                )


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("coco", type=Path)
    parser.add_argument("parts", nargs="*", default=["layers", "figures", "speed", "calibration"])
    parser.add_argument("--images", type=int, default=80)
    parser.add_argument("--keep", type=Path)
    given = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch, torch.inference_mode():
        work = given.keep or Path(scratch)
        work.mkdir(exist_ok=True)
        bench = Bench(given, work)
        for part in given.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
