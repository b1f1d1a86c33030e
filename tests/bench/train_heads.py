"""Trains the models of docs/training.md, and prints its two tables. A model that is in WORK is not trained
again, and a stopped training goes on.

train_heads.py OODSCOPE_CLI WORK cifar CIFAR10_TRAIN DATA/cifar
train_heads.py OODSCOPE_CLI WORK fashion TRAIN TEST [EPOCHS]

Each folder of images has a sub-folder for each class.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

CLI, WORK = sys.argv[1], Path(sys.argv[2])
HEADS = {
    "Linear": ("msp", ["--head", "linear"]),
    "DeConf-I": ("deconf_h", ["--head", "deconf-i"]),
    "DeConf-C": ("deconf_h", ["--head", "deconf-c"]),
    "DeConf-E": ("deconf_h", ["--head", "deconf-e"]),
    "PROSER": ("proser", ["--head", "proser"]),
    "Evidential, squared": ("evidential", ["--head", "evidential"]),
    "Evidential, log": ("evidential", ["--head", "evidential", "--loss", "log"]),
    "Evidential, digamma": ("evidential", ["--head", "evidential", "--loss", "digamma"]),
}


def call(*arguments):
    subprocess.run([CLI, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def figures(name, training, scoring):
    model, summary = WORK / f"{name}.safetensors", WORK / f"{name}.json"
    if not model.exists():
        call("train", *training, "--device", "cpu", "--out", model)
    if not summary.exists():
        call("score", model, *scoring, "--no-cache", "--json", summary)
    found = json.loads(summary.read_text())
    return found | {"id": next(entry for entry in found["sets"] if entry["role"] == "id")}


def rows_of(found, part, score):
    return [row for row in found[part] if row["score"] == score]


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def cifar(train, data):
    sets = ["--fit", data / "cifar10-fit", "--id", data / "cifar10-test"]
    for name in ("tinyimagenet", "cifar100", "mnist"):
        sets += ["--ood", data / name]
    sets += ["--stand-ins", "uniform-noise,gaussian-noise"]
    for head, own in (("linear", []), ("deconf-c", ["deconf_h", "deconf_perturbed", "deconf_g"])):
        scores = ["msp", "odin", "mahalanobis", *own, "auto"]
        training = ["--data", train, "--arch", "resnet20", "--head", head, "--val-share", 0, "--epochs", 30]
        found = figures(f"cifar-{head}", training, [*sets, "--scores", ",".join(scores)])
        print_row(
            head,
            f"{100 * found['id']['accuracy']:.2f}",
            *(row["ood_set"] for row in rows_of(found, "detection", "msp")),
        )
        for score in scores:
            rates = 100 * np.array(
                [[row["auroc"], row["tnr_at_tpr95"]] for row in rows_of(found, "detection", score)]
            )
            print_row(
                head, f"`{score}`", *(f"{auroc:.1f} / {tnr:.1f}" for auroc, tnr in [*rates, rates.mean(0)])
            )


def folder_of(source, classes, folder):
    """Trains as --unknown would, and saves the time of the summary that it ends with."""
    if not folder.exists():
        folder.mkdir()
        for name in classes:
            (folder / name).symlink_to((source / name).resolve())
    return folder


def fashion(train, test, epochs):
    classes = sorted(path.name for path in train.iterdir())
    splits = [sorted(np.random.default_rng(split).permutation(classes)[:4]) for split in range(3)]
    print("Unknown:", "; ".join(", ".join(unknown) for unknown in splits))
    print_row("Head", "Accuracy", "ECE", "AUROC by split", "Mean", "TNR", "OSCR", "msp", "auto", "Macro-F1")
    for title, (score, flags) in HEADS.items():
        rows = []
        for split, unknown in enumerate(splits):
            known = folder_of(train, set(classes) - set(unknown), WORK / f"known-{split}")
            training = [
                "--data",
                known,
                "--arch",
                "cnn",
                "--size",
                28,
                "--epochs",
                epochs,
                "--seed",
                split,
                *flags,
            ]
            scoring = ["--id", test, *(word for name in unknown for word in ("--hold-out", name))]
            scoring += ["--scores", ",".join(dict.fromkeys([score, "msp", "auto"]))]
            found = figures(f"fashion-{'-'.join(flags[1::2])}-{split}", training, scoring)
            own, msp, auto = (rows_of(found, "detection", name)[0] for name in (score, "msp", "auto"))
            open_set = rows_of(found, "open_set", score)[0]
            rows.append(
                [
                    found["id"]["accuracy"],
                    found["id"]["ece"],
                    own["auroc"],
                    own["tnr_at_tpr95"],
                    open_set["oscr"],
                    msp["auroc"],
                    auto["auroc"],
                    open_set["macro_f1"] or np.nan,
                ]
            )
        table = 100 * np.array(rows)
        means = ["" if np.isnan(mean) else f"{mean:.1f}" for mean in table.mean(0)]
        print_row(title, *means[:2], ", ".join(f"{auroc:.1f}" for auroc in table[:, 2]), *means[2:])


if __name__ == "__main__":
    WORK.mkdir(exist_ok=True)
    if sys.argv[3] == "cifar":
        cifar(Path(sys.argv[4]), Path(sys.argv[5]))
    else:
        fashion(Path(sys.argv[4]), Path(sys.argv[5]), int(sys.argv[6]) if len(sys.argv) > 6 else 5)
