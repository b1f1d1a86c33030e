"""against_pytorch.py CLI DATA [--rounds N]

Times files to scores in oodscope and in the PyTorch loop that users write, and compares their top-1.
DATA holds the unpacked cifar and imagenet archives. Start-up is left out on both sides, and our cache is off.
PyTorch gets the best of several batch sizes, worker counts and memory formats. The two take turns.
"""

import argparse
import csv
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import timm
import torch
import torch.nn.functional as F
from huggingface_hub import snapshot_download
from PIL import Image
from torch import nn
from torchvision import transforms

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
CORES = len(os.sched_getaffinity(0))


class Files(torch.utils.data.Dataset):
    def __init__(self, files, transform):
        self.files, self.transform = files, transform

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        return self.transform(Image.open(self.files[index]).convert("RGB"))


class Block(nn.Module):
    def __init__(self, width_in, width):
        super().__init__()
        self.zeros = (width - width_in) // 2
        self.conv1 = nn.Conv2d(width_in, width, 3, 2 if self.zeros else 1, 1, bias=False)
        self.conv2 = nn.Conv2d(width, width, 3, 1, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(width), nn.BatchNorm2d(width)

    def forward(self, x):
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        y += F.pad(x[:, :, ::2, ::2], (0, 0, 0, 0, self.zeros, self.zeros)) if self.zeros else x
        return y.relu_()


class ResNet20(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 16, 3, 1, 1, bias=False), nn.BatchNorm2d(16)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(Block(a, b), Block(b, b), Block(b, b)) for a, b in [(16, 16), (16, 32), (32, 64)]
        )
        self.linear = nn.Linear(64, 10)

    def forward(self, x):
        x = self.layer3(self.layer2(self.layer1(self.bn1(self.conv1(x)).relu_())))
        return self.linear(x.mean((2, 3)))


def cifar_case(data):
    file = data / "cifar" / "resnet20.th"
    model = ResNet20()
    weights = torch.load(file, map_location="cpu")["state_dict"]
    model.load_state_dict({name.removeprefix("module."): tensor for name, tensor in weights.items()})
    normalise = transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    return (
        file,
        model,
        transforms.Compose([transforms.ToTensor(), normalise]),
        [data / "cifar" / "cifar10-test"],
    )


def timm_case(name, data):
    folder = Path(snapshot_download(f"timm/{name}", allow_patterns=["config.json", "model.safetensors"]))
    model = timm.create_model(f"local-dir:{folder}", pretrained=True)
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return folder, model, transform, [data / "imagenet" / part for part in ("val", "flowers", "textures")]


def run_peer(model, dataset, batch, workers, layout):
    """Images a second, and the top-1 classes. It computes one score."""
    model = model.eval().to(DEVICE, memory_format=layout)
    loader = torch.utils.data.DataLoader(dataset, batch, num_workers=workers, pin_memory=DEVICE == "cuda")
    batches = iter(loader)
    began = time.perf_counter()
    classes, energies = [], []
    with torch.inference_mode():
        for images in batches:
            logits = model(images.to(DEVICE, memory_format=layout, non_blocking=True))
            classes.append(logits.argmax(1))
            energies.append(logits.logsumexp(1))
    top = torch.cat(classes).tolist()
    return len(dataset) / (time.perf_counter() - began), top


def best_settings(model, dataset):
    sample = torch.utils.data.Subset(dataset, range(0, len(dataset), 4))
    options = itertools.product(
        (4, 8, 32, 128), sorted({0, 1, CORES}), (torch.contiguous_format, torch.channels_last)
    )
    return max(options, key=lambda settings: run_peer(model, sample, *settings)[0])


def run_ours(cli, model_path, folders):
    """Images a second, and the top-1 class of each file. It computes every score."""
    with tempfile.TemporaryDirectory() as scratch:
        table, figures = Path(scratch, "images.csv"), Path(scratch, "figures.json")
        sets = [word for folder in folders for word in ("--audit", folder)]
        command = [cli, "score", model_path, *sets, "--scores", "all", "--no-cache", "--device", DEVICE]
        subprocess.run([*command, "--csv", table, "--json", figures], check=True, capture_output=True)
        report = json.loads(figures.read_text())
        with table.open() as rows:
            names = report["model"]["classes"]
            top = {
                folders[0].parent / r["set"] / r["path"]: names.index(r["predicted"])
                for r in csv.DictReader(rows)
            }
    return report["run"]["images"] / report["run"]["seconds_scoring"], top


def compare(title, case, cli, rounds):
    model_path, model, transform, folders = case
    _, our_top = run_ours(cli, model_path, folders)
    dataset = Files(
        sorted(file for folder in folders for file in folder.rglob("*") if file.is_file()), transform
    )
    settings = best_settings(model, dataset)
    ours, peers = [], []
    for _ in range(rounds):
        ours.append(run_ours(cli, model_path, folders)[0])
        rate, peer_top = run_peer(model, dataset, *settings)
        peers.append(rate)
    same = sum(our_top.get(file) == top for file, top in zip(dataset.files, peer_top, strict=True))
    our_rate, peer_rate = statistics.median(ours), statistics.median(peers)
    print(
        f"{title}: oodscope {our_rate:.0f} images/s ({min(ours):.0f} to {max(ours):.0f}), "
        f"PyTorch {peer_rate:.0f} ({min(peers):.0f} to {max(peers):.0f}), ratio {our_rate / peer_rate:.2f}; "
        f"same top-1 on {same} of {len(dataset)}; PyTorch's batch, workers and format: {settings}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cli")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    torch.multiprocessing.set_start_method("fork")
    torch.backends.cudnn.allow_tf32 = False
    print(f"PyTorch {torch.__version__} on {DEVICE}, {CORES} cores, medians of {given.rounds}")
    compare("ResNet-20", cifar_case(given.data), given.cli, given.rounds)
    compare("ResNet-18", timm_case("resnet18.a1_in1k", given.data), given.cli, given.rounds)
