"""audit_against_peers.py CLI DATA [labels|duplicates|foreign]… [--photos DIR]

labels      ranks flipped labels of cifar10-test, beside cleanlab on the same model's outputs.
duplicates  finds planted copies among photos, beside CleanVision. --photos defaults to DATA/imagenet.
foreign     splits cifar10-test in two, mixes outliers into one half, and counts the excesses reported.
"""

import argparse
import csv
import itertools
import json
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

CIFAR_INPUT = ["--size", "32", "--crop", "1", "--mean", "0.485,0.456,0.406", "--std", "0.229,0.224,0.225"]
# Truck to automobile, bird to airplane, deer to horse, and cat and dog to each other.
SIMILAR = {9: 1, 2: 0, 4: 7, 3: 5, 5: 3}


def images_in(folder):
    return sorted(file for file in folder.rglob("*") if file.suffix.lower() in (".png", ".jpg", ".jpeg"))


def score(options, scratch, *flags):
    """The CSV's rows by path, and the JSON."""
    outputs = ["--csv", scratch / "out.csv", "--json", scratch / "out.json"]
    model = options.data / "cifar" / "resnet20.th"
    subprocess.run(
        [options.cli, "score", model, *CIFAR_INPUT, "--issues", "--own-head", *flags, *outputs],
        check=True,
        capture_output=True,
    )
    with open(scratch / "out.csv", newline="") as table:
        rows = {row["path"]: row for row in csv.DictReader(table)}
    return rows, json.loads((scratch / "out.json").read_text())


def labels(options, scratch):
    import torch
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores
    from peer_models import Files, cifar_case
    from sklearn.metrics import average_precision_score, f1_score

    case, folder = cifar_case(options.data), options.data / "cifar" / "cifar10-test"
    files = images_in(folder)
    paths = [str(file.relative_to(folder)) for file in files]
    names = sorted({file.parent.name for file in files})
    truth = np.array([names.index(file.parent.name) for file in files])
    with torch.inference_mode():
        logits = torch.cat(
            [case.model(batch) for batch in torch.utils.data.DataLoader(Files(files, case.transform), 64)]
        )
    probabilities = logits.double().softmax(1).numpy()
    methods = ("self_confidence", "normalized_margin", "confidence_weighted_entropy")
    print(
        "flips, seed: average precision, ours and cleanlab's",
        *methods,
        "| F1 of the flags, ours and cleanlab's",
    )
    for kind, seed in itertools.product(("uniform", "similar"), range(3)):
        draw = np.random.default_rng(seed)
        pool = np.arange(len(truth)) if kind == "uniform" else np.flatnonzero(np.isin(truth, list(SIMILAR)))
        given = truth.copy()
        for image in draw.choice(pool, len(truth) // 20, replace=False):
            given[image] = (
                (truth[image] + draw.integers(1, 10)) % 10 if kind == "uniform" else SIMILAR[truth[image]]
            )
        (scratch / "labels.csv").write_text(
            "path,label\n" + "".join(f"{path},{label}\n" for path, label in zip(paths, given, strict=True))
        )
        rows, report = score(options, scratch, "--audit", folder, "--labels", scratch / "labels.csv")
        ours = np.array([float(rows[path]["label_quality"]) for path in paths])
        rankings = [
            ours,
            *(get_label_quality_scores(given, probabilities, method=method) for method in methods),
        ]
        flags = [
            ["label_error" in rows[path]["findings"] for path in paths],
            find_label_issues(given, probabilities, n_jobs=1),
        ]
        print(
            f"{kind}, {seed}:",
            *(f"{average_precision_score(given != truth, -quality):.4f}" for quality in rankings),
            "|",
            *(f"{f1_score(given != truth, flagged):.3f}" for flagged in flags),
            "| we estimate {:.0f} to {:.0f} errors".format(
                *report["issues"]["sets"][0]["expected_label_errors"]
            ),
            flush=True,
        )


def plant(picture, stem, draw):
    """Writes a copy: exact, resized, recompressed, or both."""
    kind = draw.choice(["exact", "resized", "recompressed", "both"])
    if kind in ("resized", "both"):
        factor = draw.uniform(0.25, 1.5)
        size = (round(picture.width * factor), round(picture.height * factor))
        picture = picture.resize(size, draw.choice([Image.BILINEAR, Image.BICUBIC, Image.LANCZOS]))
    if kind in ("exact", "resized"):
        picture.save(f"{stem}.png", compress_level=1)
    else:
        picture.save(f"{stem}.{draw.choice(['jpg', 'jpg', 'webp'])}", quality=draw.randint(30, 95))


def pairs_in(groups):
    return {
        pair
        for group in groups
        for pair in itertools.combinations(sorted(Path(file).name for file in group), 2)
    }


def duplicates(options, scratch):
    from cleanvision import Imagelab

    draw = random.Random(0)
    photos = images_in(options.photos or options.data / "imagenet")
    draw.shuffle(photos)
    background = Image.open(photos[0]).convert("RGB").resize((640, 480))
    for case in ("photos", "one background"):
        folder = scratch / case
        folder.mkdir()
        for number, photo in enumerate(photos if case == "photos" else photos[:300]):
            original = folder / f"{number}-original{photo.suffix if case == 'photos' else '.jpg'}"
            if case == "photos":
                original.write_bytes(photo.read_bytes())
            else:
                frame = background.copy()
                frame.paste(Image.open(photo).convert("RGB").resize((64, 64)), (288, 208))
                frame.save(original, quality=90)
            if number < (500 if case == "photos" else 100):
                plant(Image.open(original).convert("RGB"), folder / f"{number}-copy", draw)
        planted = pairs_in(
            group
            for _, group in itertools.groupby(sorted(folder.iterdir()), lambda file: file.name.split("-")[0])
        )

        began = time.perf_counter()
        groups = score(options, scratch, "--audit", folder, "--no-cache")[1]["issues"]["duplicate_groups"]
        results = [
            (
                "oodscope",
                pairs_in([image["path"] for image in group["images"]] for group in groups),
                time.perf_counter() - began,
            )
        ]
        began = time.perf_counter()
        lab = Imagelab(str(folder), verbose=False)
        lab.find_issues(verbose=False)
        results.append(
            (
                "CleanVision",
                pairs_in(lab.info["exact_duplicates"]["sets"] + lab.info["near_duplicates"]["sets"]),
                time.perf_counter() - began,
            )
        )
        for name, found, seconds in results:
            right = len(found & planted)
            print(
                f"{case}, {name}: recall {right / len(planted):.3f}, "
                f"precision {right / max(len(found), 1):.3f}, "
                f"{len(found) - right} pairs not planted, {seconds:.1f} s for all checks",
                flush=True,
            )


def foreign(options, scratch):
    cifar = options.data / "cifar"
    sources = ("clean", "mnist", "tinyimagenet", "cifar100")
    shares = {source: [] for source in sources}
    for seed in range(options.splits):
        draw = random.Random(seed)
        files = images_in(cifar / "cifar10-test")
        draw.shuffle(files)
        parts = {"id": files[:5000], "clean": files[5000:]}
        parts |= {
            source: files[5000:9900] + draw.sample(images_in(cifar / source), 100) for source in sources[1:]
        }
        for name, part in parts.items():
            shutil.rmtree(scratch / name, ignore_errors=True)
            (scratch / name).mkdir()
            # A file keeps its name from split to split, so that the cache serves it.
            for file in part:
                (scratch / name / "-".join(file.relative_to(cifar).parts)).symlink_to(file.resolve())
        audits = [word for source in sources for word in ("--audit", scratch / source)]
        _, report = score(options, scratch, "--fit", cifar / "cifar10-fit", "--id", scratch / "id", *audits)
        for found in report["issues"]["sets"][2:]:
            shares[found["name"]].append(found["foreign_share"])
    for source, results in shares.items():
        estimates = [f"{100 * share['estimate']:.1f}" for share in results if share["beyond_chance"]]
        print(
            f"{source}: an excess in {len(estimates)} of {len(results)} splits; estimates in %:", *estimates
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["labels", "duplicates", "foreign"])
    parser.add_argument("--photos", type=Path)
    parser.add_argument("--splits", type=int, default=20)
    given = parser.parse_args()
    for part in given.parts:
        with tempfile.TemporaryDirectory() as folder:
            {"labels": labels, "duplicates": duplicates, "foreign": foreign}[part](given, Path(folder))
