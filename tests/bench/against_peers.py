"""against_peers.py CLI DATA [ROW…] [--rounds N] [--keep FOLDER] [--device cpu|cuda] [--plain-allocator]

Times files to scores in oodscope and in its peers, by turns, and compares their answers.
DATA holds `cifar`, `imagenet`, `photos` (1,000 of natural size) and, for accuracy, `imagenette2-320`.
Start-up is left out on both sides, and our cache is off. Each peer gets the best of its settings.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import onnxruntime
import peer_loops
import peer_scores
import torch
from peer_models import cifar_case, images_in, some_of, timm_case, twelve_megapixels, vit_case

TEN_SCORES = "msp,maxlogit,energy,entropy,gen,kl_matching,mahalanobis,rmds,knn,vim"


class Bench:
    def __init__(self, given, work):
        self.cli, self.data, self.work = given.cli, given.data, work
        self.rounds, self.device = given.rounds, given.device
        self.conditions = given.device + (" plain" if given.plain_allocator else "")
        self.photos = self.data / "photos"
        self.reduced = "bf16" if self.device == "cuda" else "int8"

    def seconds_of(self, *arguments):
        began = time.perf_counter()
        done = subprocess.run([self.cli, *arguments, "--device", self.device], capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return time.perf_counter() - began

    def score(self, model, *arguments):
        """The seconds of the whole command, and its JSON."""
        figures = self.work / "figures.json"
        files = ["--csv", self.work / "images.csv", "--json", figures]
        return self.seconds_of("score", model, *arguments, "--no-cache", *files), json.loads(
            figures.read_text()
        )

    def ours(self, model, flags, *arguments, workspace=None):
        """Seconds, JSON and the top classes. Start-up is what `info` takes, to open the model."""
        start_up = min(self.seconds_of("info", model, *flags) for _ in range(2))  # The first may be cold.
        seconds, report = self.score(*([workspace] if workspace else [model, *flags]), *arguments)
        with (self.work / "images.csv").open() as rows:
            top = {row["path"]: row["predicted"] for row in csv.DictReader(rows)}
        return max(seconds - start_up, report["run"]["seconds_scoring"]), report, top

    def settings_of(self, peer, row):
        file = self.work / f"{row} {peer.name} {self.conditions}.json"
        if not file.exists():
            file.write_text(json.dumps(peer_loops.best_settings(peer, seconds=0.7)))
        return json.loads(file.read_text())

    def race(self, row, case, folder, peers, *, model=None, with_reduced=False):
        model, files = model or case.path, images_in(folder)
        runs = {"fp32": {}}
        sets = ["--audit", folder]
        if with_reduced:
            # A workspace keeps the calibration, which is start-up.
            workspace = self.work / f"{row}.oodscope"
            workspace.unlink(missing_ok=True)
            whole, report = self.score(
                model, *case.flags, *sets, "--precision", self.reduced, "--save", workspace
            )
            print(f"{row}: {whole:.1f} s for the command that also checks {self.reduced}")
            print(f"  {report['model']['precision_check']}")
            runs[self.reduced] = {"workspace": workspace}
        settings = [self.settings_of(peer, row) for peer in peers]
        rates = {name: [] for name in [*runs, *(peer.name for peer in peers)]}
        tops = {}
        for _ in range(self.rounds):
            for file in files:  # Or else whoever goes first would wait for the disk.
                file.read_bytes()
            for name, how in runs.items():
                arguments = ["--scores", "all", *([] if how else sets)]
                seconds, report, top = self.ours(model, case.flags, *arguments, **how)
                assert len(top) == len(files) and report["model"]["precision"] == name
                rates[name].append(len(files) / seconds)
                tops[name] = [top[str(file.relative_to(folder))] for file in files]
            for peer, chosen in zip(peers, settings, strict=True):
                rates[peer.name].append(peer.rate(chosen))

        def stated(name):
            return f"{statistics.median(rates[name]):.1f} ({min(rates[name]):.1f} to {max(rates[name]):.1f})"

        classes = report["model"]["classes"]
        for name in runs:
            print(f"{row}, {len(files)} images: oodscope in {name} {stated(name)} images/s")
            for peer, chosen in zip(peers, settings, strict=True):
                ratio = statistics.median(rates[name]) / statistics.median(rates[peer.name])
                line = f"  {ratio:.2f} times {peer.name}, {stated(peer.name)}, with {chosen}"
                if peer.top:
                    same = sum(
                        ours == classes[theirs] for ours, theirs in zip(tops[name], peer.top, strict=True)
                    )
                    line += f"; the same top class on {same}"
                print(line, flush=True)

    def resnet(self, case, folder):
        peers = [peer_loops.eager(case, images_in(folder), self.device)]
        if self.device == "cpu":
            peers.append(peer_loops.BareForward(case, case.exported(self.work, "onnx")))
        self.race(case.name, case, folder, peers, with_reduced=case.side > 32)

    def photos_for(self, count_on_cpu):
        return some_of(self.photos, count_on_cpu, self.work) if self.device == "cpu" else self.photos

    def vit(self):
        case, folder = vit_case(), self.photos_for(60)
        peers = [peer_loops.eager(case, images_in(folder), self.device)]
        if self.device == "cpu":
            peers.append(
                peer_loops.runtime_from_files(case, case.exported(self.work, "onnx"), images_in(folder))
            )
        self.race("vit", case, folder, peers)

    def torchscript(self):
        case, folder = timm_case("resnet50"), self.photos_for(250)
        path = case.exported(self.work, "pt")
        peer = peer_loops.scripted(case, path, images_in(folder), self.device)
        self.race("torchscript", case, folder, [peer], model=path)

    def onnx(self):
        case, folder = timm_case("resnet50"), self.photos_for(250)
        path = case.exported(self.work, "onnx")
        self.race(
            "onnx", case, folder, [peer_loops.runtime_from_files(case, path, images_in(folder))], model=path
        )

    def large_jpegs(self):
        count = 80 if self.device == "cpu" else 1000
        case, folder = timm_case("resnet18"), twelve_megapixels(self.photos, count, self.work)
        self.race("12-megapixels", case, folder, [peer_loops.eager(case, images_in(folder), self.device)])

    def ten_scores(self):
        case = cifar_case(self.data)
        names = {"fit": "cifar10-fit", "id": "cifar10-test", "ood": "cifar100"}
        folders = {role: self.data / "cifar" / name for role, name in names.items()}
        sets = [f"--{role}={folder}" for role, folder in folders.items()]
        runs = [self.ours(case.path, case.flags, *sets, "--scores", TEN_SCORES) for _ in range(self.rounds)]
        ours = statistics.median(seconds for seconds, _, _ in runs)
        aurocs = {entry["score"]: entry["auroc"] for entry in runs[0][1]["detection"]}
        print(f"ten-scores: oodscope {ours:.2f} s")
        peer = peer_loops.eager(case, images_in(folders["id"]), self.device)
        settings = self.settings_of(peer, case.name)
        layout = peer_loops.LAYOUTS[settings["form"]]
        for keeps, title in ((False, "a pass for each score"), (True, "its outputs kept")):
            seconds, theirs = peer_scores.timed(case, folders, peer, settings, layout, keeps_outputs=keeps)
            gaps = {name: round(aurocs[name] - theirs[name], 4) for name in theirs}
            print(
                f"  {seconds / ours:.1f} times pytorch-ood with {title}, {seconds:.1f} s; AUROC gaps {gaps}"
            )

    def reduced_accuracy(self, name):
        """It is calibrated on photos of the id sets, and the outliers play no part in that."""
        case, imagenet = timm_case(name), self.data / "imagenet"
        by_class = self.work / "photos-by-class"
        for file in [] if by_class.exists() else images_in(self.photos):
            (by_class / file.name[:9]).mkdir(parents=True)
            (by_class / file.name[:9] / file.name).symlink_to(file.resolve())
        sets = [
            f"--id={folder}" for folder in (self.data / "imagenette2-320/test", by_class, imagenet / "val")
        ]
        sets += [f"--ood={imagenet / part}" for part in ("flowers", "textures")]
        figures = []
        for precision in ("fp32", self.reduced):
            _, report = self.score(
                case.path, *sets, "--scores=auto,msp,energy,gen,knn", "--precision", precision
            )
            ids = [entry for entry in report["sets"] if entry["role"] == "id"]
            images = sum(entry["scored"] for entry in ids)
            accuracy = sum(entry["accuracy"] * entry["scored"] for entry in ids) / images
            aurocs = {f"AUROC of {e['score']} on {e['ood_set']}": e["auroc"] for e in report["detection"]}
            figures.append({f"accuracy on {images} images": accuracy} | aurocs)
        print(f"{name} in fp32 and {self.reduced}. {report['model']['precision_check']}")
        for key, exact in figures[0].items():
            print(f"  {key}: {100 * exact:.2f} %, {100 * (figures[1][key] - exact):+.2f} points", flush=True)


ROWS = {
    "resnet20": lambda bench: bench.resnet(cifar_case(bench.data), bench.data / "cifar" / "cifar10-test"),
    "resnet18": lambda bench: bench.resnet(timm_case("resnet18"), bench.photos),
    "resnet50": lambda bench: bench.resnet(timm_case("resnet50"), bench.photos),
    "vit": Bench.vit,
    "torchscript": Bench.torchscript,
    "onnx": Bench.onnx,
    "12-megapixels": Bench.large_jpegs,
    "ten-scores": Bench.ten_scores,
    "resnet18-accuracy": lambda bench: bench.reduced_accuracy("resnet18"),
    "resnet50-accuracy": lambda bench: bench.reduced_accuracy("resnet50"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cli")
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", help="some of " + ", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--keep", type=Path, help="keeps exports, images and the peers' settings for later runs"
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--plain-allocator", action="store_true", help="leaves the peers glibc's defaults")
    given = parser.parse_intermixed_args()
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"there is no row {unknown.pop()}; there are {', '.join(ROWS)}")
    if not given.plain_allocator:
        peer_loops.keep_freed_memory()
    torch.multiprocessing.set_start_method("fork")
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    versions = f"PyTorch {torch.__version__} and ONNX Runtime {onnxruntime.__version__}"
    print(f"{versions} on {given.device} with {peer_loops.CORES} cores; medians of {given.rounds}")
    with tempfile.TemporaryDirectory() as scratch:
        work = given.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for row in given.rows or [row for row in ROWS if row != "onnx" or given.device == "cpu"]:
            ROWS[row](Bench(given, work))
