"""The models and images of the benchmarks, as a PyTorch user would load them."""

import random
import warnings
from dataclasses import dataclass
from pathlib import Path

import timm
import torch
import torch.nn.functional as F
from huggingface_hub import snapshot_download
from PIL import Image
from torch import nn
from torchvision import transforms

MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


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

    def features(self, x):
        return self.layer3(self.layer2(self.layer1(self.bn1(self.conv1(x)).relu_()))).mean((2, 3))

    def forward(self, x):
        return self.linear(self.features(x))


class LogitsOf(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, x):
        return self.model(x).logits


@dataclass
class Case:
    name: str
    path: Path
    model: nn.Module
    transform: transforms.Compose
    side: int
    flags: list[str]  # They state that transform to oodscope.

    def exported(self, folder, suffix):
        """As ONNX, or as traced TorchScript."""
        path, example = folder / f"{self.name}.{suffix}", torch.zeros(2, 3, self.side, self.side)
        if not path.exists():
            with warnings.catch_warnings(action="ignore"), torch.no_grad():
                if suffix == "onnx":
                    options = {"input_names": ["images"], "dynamic_axes": {"images": {0: "batch"}}}
                    torch.onnx.export(self.model.cpu(), (example,), path, dynamo=False, **options)
                else:
                    torch.jit.trace(self.model.cpu(), example, check_trace=False).save(path)
        return path


def flags_for(side, crop, interpolation, mean, std):
    values = {"size": side, "crop": crop, "interpolation": interpolation}
    values |= {"mean": ",".join(map(str, mean)), "std": ",".join(map(str, std))}
    return [f"--{flag}={value}" for flag, value in values.items()]


def cifar_case(data):
    file = data / "cifar" / "resnet20.th"
    model = ResNet20().eval()
    weights = torch.load(file, map_location="cpu")["state_dict"]
    model.load_state_dict({name.removeprefix("module."): tensor for name, tensor in weights.items()})
    transform = transforms.Compose([transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
    return Case("resnet20", file, model, transform, 32, flags_for(32, 1, "bilinear", MEAN, STD))


def timm_case(name):
    repository = f"timm/{name}.a1_in1k"
    folder = Path(snapshot_download(repository, allow_patterns=["config.json", "model.safetensors"]))
    model = timm.create_model(f"local-dir:{folder}", pretrained=True).eval()
    config = timm.data.resolve_model_data_config(model)
    side = config["input_size"][-1]
    flags = flags_for(side, config["crop_pct"], config["interpolation"], config["mean"], config["std"])
    return Case(name, folder, model, timm.data.create_transform(**config), side, flags)


def vit_case():
    from transformers import ViTForImageClassification

    patterns = ["*config.json", "model.safetensors"]
    folder = Path(snapshot_download("google/vit-base-patch16-224", allow_patterns=patterns))
    steps = [transforms.Resize((224, 224)), transforms.ToTensor(), transforms.Normalize(0.5, 0.5)]
    model = LogitsOf(ViTForImageClassification.from_pretrained(folder)).eval()
    return Case("vit", folder, model, transforms.Compose(steps), 224, [])


def images_in(folder):
    return sorted(file for file in folder.rglob("*") if file.suffix.lower() in (".jpg", ".jpeg", ".png"))


def some_of(folder, count, work):
    """A folder of links to images that are evenly spread over another."""
    files = images_in(folder)
    if count >= len(files):
        return folder
    chosen = work / f"{folder.name}-{count}"
    if not chosen.exists():
        chosen.mkdir()
        for index in range(count):
            file = files[index * len(files) // count]
            (chosen / f"{index}{file.suffix}").symlink_to(file.resolve())
    return chosen


def twelve_megapixels(photos, count, work):
    """Mosaics of 64 photos at about their own scale. An enlarged photo would be too easy to decode."""
    folder = work / f"12-megapixels-{count}"
    if not folder.exists():
        folder.mkdir()
        generator = random.Random(0)
        files = generator.sample(images_in(photos), 128)
        tiles = [Image.open(file).convert("RGB").resize((500, 375)) for file in files]
        for index in range(count):
            mosaic = Image.new("RGB", (4000, 3000))
            for place, tile in enumerate(generator.sample(tiles, 64)):
                mosaic.paste(tile, (place % 8 * 500, place // 8 * 375))
            mosaic.save(folder / f"{index}.jpg", quality=90)
    return folder
