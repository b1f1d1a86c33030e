"""Times a training step of ResNet-20 in oodscope and in PyTorch eager with a DataLoader, and then opens
oodscope's model in PyTorch. docs/training.md has the figures.

train_against_pytorch.py OODSCOPE_CLI FOLDER_OF_CLASSES [THREADS]

Both sides train the same network on the same 32-pixel images, from memory, in batches of 128 with shifts and
mirroring. The first epoch warms up, and the best of the others counts.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from torch import nn
from torch.nn import functional

BATCH = 128
EPOCHS = 3


class Block(nn.Module):
    def __init__(self, inputs, width):
        super().__init__()
        self.growth = (width - inputs) // 2
        self.conv1 = nn.Conv2d(inputs, width, 3, 2 if self.growth else 1, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.conv2 = nn.Conv2d(width, width, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(width)

    def forward(self, x):
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        if self.growth:
            x = functional.pad(functional.avg_pool2d(x, 1, 2), (0, 0, 0, 0, self.growth, self.growth))
        return y.add_(x).relu_()


class ResNet20(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 16, 3, 1, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(16)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(Block(inputs, width), Block(width, width), Block(width, width))
            for inputs, width in ((16, 16), (16, 32), (32, 64))
        )
        self.fc = nn.Linear(64, classes)

    def forward(self, x):
        return self.fc(self.layer3(self.layer2(self.layer1(self.bn1(self.conv1(x)).relu_()))).mean((2, 3)))


class Augmented(torch.utils.data.Dataset):
    def __init__(self, images, labels):
        self.padded = functional.pad(images, (4, 4, 4, 4))
        self.labels = labels

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, index):
        top, left, mirror = np.random.randint(0, (9, 9, 2))
        image = self.padded[index, :, top : top + 32, left : left + 32]
        return image.flip(2) if mirror else image, self.labels[index]


def read_images(folder):
    classes = sorted(path for path in folder.iterdir() if path.is_dir())
    files = [(file, label) for label, path in enumerate(classes) for file in sorted(path.iterdir())]
    pixels = np.stack([np.asarray(Image.open(file).convert("RGB")) for file, _ in files])
    return torch.from_numpy(pixels).permute(0, 3, 1, 2), [label for _, label in files]


def time_pytorch(images, labels, layout, precision):
    model = ResNet20(max(labels) + 1).to(memory_format=layout)
    optimiser = torch.optim.SGD(model.parameters(), 0.1, 0.9, weight_decay=5e-4, fused=True)
    loader = torch.utils.data.DataLoader(Augmented(images, labels), BATCH, shuffle=True, drop_last=True)
    seconds = []
    for _ in range(EPOCHS):
        began = time.perf_counter()
        for pixels, truth in loader:
            batch = pixels.float().sub_(120).div_(64).contiguous(memory_format=layout)
            with torch.autocast("cpu", enabled=precision == "bf16"):
                loss = functional.cross_entropy(model(batch), truth)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        seconds.append(time.perf_counter() - began)
    return len(loader) * BATCH / min(seconds[1:])


def time_oodscope(cli, folder, count, out, threads):
    command = [cli, "train", "--data", folder, "--arch", "resnet20", "--head", "linear", "--val-share", "0"]
    command += ["--epochs", str(EPOCHS), "--device", "cpu", "--out", out]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    log = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stderr
    # The last epoch of a short training also settles the BatchNorms.
    return count / min(float(seconds) for seconds in re.findall(r"; ([\d.]+) s", log)[1:])


def accuracy_in_pytorch(file, images, labels):
    with safe_open(file, "pt") as stored:
        record = json.loads(stored.metadata()["oodscope"])
        model = ResNet20(len(record["classes"])).eval()
        model.load_state_dict({name: stored.get_tensor(name) for name in stored.offset_keys()})
    mean, std = (torch.tensor(record["preprocessing"][key]).view(3, 1, 1) for key in ("mean", "std"))
    with torch.no_grad():
        predicted = torch.cat([model((part / 255 - mean) / std).argmax(1) for part in images.split(BATCH)])
    return predicted.eq(torch.tensor(labels)).double().mean().item()


def accuracy_in_oodscope(cli, file, folder):
    summary = file.with_suffix(".json")
    command = [cli, "score", file, "--id", folder, "--scores", "msp", "--no-cache", "--json", summary]
    subprocess.run(command, check=True, capture_output=True)
    return json.loads(summary.read_text())["sets"][0]["accuracy"]


def main(cli, folder, threads):
    torch.set_num_threads(threads)
    images, labels = read_images(folder)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "model.safetensors"
        ours = time_oodscope(cli, folder, len(labels), out, threads)
        print(f"{'oodscope, fp32':40}{ours:6.0f} images/s")
        for name, layout, precision in (
            ("fp32", torch.contiguous_format, "fp32"),
            ("fp32, channels-last", torch.channels_last, "fp32"),
            ("bf16 autocast, channels-last", torch.channels_last, "bf16"),
        ):
            theirs = time_pytorch(images, labels, layout, precision)
            print(
                f"{'PyTorch, ' + name:40}{theirs:6.0f} images/s; oodscope is {ours / theirs:.2f} times that"
            )
        here, there = accuracy_in_oodscope(cli, out, folder), accuracy_in_pytorch(out, images, labels)
        print(f"The trained model's accuracy: {here:.4f} in oodscope, {there:.4f} in PyTorch")
        if abs(here - there) > 0.002:
            sys.exit("They disagree.")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else torch.get_num_threads())
