"""against_makers.py TOOL PHOTOS [--speed] [NAME…]

Holds published models, run from their Hugging Face folders, to their makers' own Python: the outputs on the
same tensor, and top-1 from the files, each side with its own decoding and resizing. Fails beyond 1e-3 or
below 99.5 %.
With --speed, times a forward pass of each family in place of that: CPU time on one core, with random
weights, beside the best of eager PyTorch's batch sizes and memory formats.
TOOL is the target oodscope-model-outputs, and PHOTOS a folder such as imagenet/val.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import timm
import torch
import transformers
from huggingface_hub import snapshot_download
from PIL import Image
from safetensors.torch import save_file

PUBLISHED = [
    "timm/resnet18.a1_in1k",
    "timm/resnet50.a1_in1k",
    "microsoft/resnet-50",
    "google/vit-base-patch16-224",
    "facebook/dinov2-small",
]
TIMED = [
    "resnet50",
    "resnet50d",
    "densenet121",
    "mobilenetv2_100",
    "mobilenetv3_large_100",
    "efficientnet_b0",
    "tf_efficientnetv2_b0",
    "convnext_tiny",
    "vit_small_patch16_224",
    "vit_base_patch16_224",
]
SAME_TENSORS = 16


def run_ours(tool, model, files):
    """The pixels that the model saw, its rows, and the CPU seconds for an image."""
    with tempfile.TemporaryDirectory() as scratch:
        printed = subprocess.run(
            [tool, model, f"{scratch}/out", *files], check=True, stdout=subprocess.PIPE
        ).stdout
        height, width, seconds = printed.split()
        pixels = np.fromfile(f"{scratch}/out.pixels", np.uint8).reshape(
            len(files), int(height), int(width), 3
        )
        rows = np.fromfile(f"{scratch}/out.rows", np.float32).reshape(len(files), -1)
    return torch.from_numpy(pixels), torch.from_numpy(rows), float(seconds)


def timm_peer(folder):
    """The transform, a function to logits and features, the class count, and the mean and std."""
    model = timm.create_model(f"local-dir:{folder}", pretrained=True).eval()
    config = timm.data.resolve_model_data_config(model)

    def run(x):
        features = model.forward_head(model.forward_features(x), pre_logits=True)
        return torch.cat([model.get_classifier()(features), features], 1)

    return timm.data.create_transform(**config), run, model.num_classes, config["mean"], config["std"]


def transformers_peer(folder):
    processor = transformers.AutoImageProcessor.from_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(folder)
    model = getattr(transformers, config.architectures[0]).from_pretrained(folder).eval()
    classes = config.num_labels if hasattr(model, "classifier") else 0
    seen = {}
    if classes:
        model.classifier.register_forward_pre_hook(lambda _, given: seen.update(features=given[0].flatten(1)))

    def run(x):
        result = model(x)
        return torch.cat([result.logits, seen["features"]], 1) if classes else result.pooler_output

    def transform(image):
        return processor(image, return_tensors="pt").pixel_values[0]

    return transform, run, classes, processor.image_mean, processor.image_std


def compare(tool, name, files):
    folder = snapshot_download(name, allow_patterns=["*.json", "model.safetensors"])
    transform, run, classes, mean, std = (timm_peer if name.startswith("timm/") else transformers_peer)(
        folder
    )
    pixels, ours, _ = run_ours(tool, folder, files)
    same = ((pixels[:SAME_TENSORS] / 255 - torch.tensor(mean)) / torch.tensor(std)).permute(0, 3, 1, 2)
    error = (run(same) - ours[:SAME_TENSORS]).abs().max().item()
    batches = (files[first : first + 4] for first in range(0, len(files), 4))
    theirs = torch.cat(
        [run(torch.stack([transform(Image.open(f).convert("RGB")) for f in b])) for b in batches]
    )
    if classes:
        measure, agreed = "same top-1", ours[:, :classes].argmax(1) == theirs[:, :classes].argmax(1)
    else:
        measure, agreed = "features at a cosine above 0.999", torch.cosine_similarity(ours, theirs) > 0.999
    print(
        f"{name}: within {error:.1e} on the same tensor; "
        f"from files, {measure} on {agreed.sum()} of {len(files)}",
        flush=True,
    )
    return error <= 1e-3 and agreed.float().mean() >= 0.995


def peer_seconds(model, size, batch, layout):
    model = model.to(memory_format=layout)
    x = torch.randn(batch, 3, *size).contiguous(memory_format=layout)
    times = []
    for _ in range(4):
        began = time.process_time()
        model(x)
        times.append((time.process_time() - began) / batch)
    return statistics.median(times[1:])


def time_family(tool, name, files):
    model = timm.create_model(name).eval()
    with tempfile.TemporaryDirectory() as scratch:
        save_file(model.state_dict(), f"{scratch}/weights.safetensors")
        pixels, _, ours = run_ours(tool, f"{scratch}/weights.safetensors", files[:24])
    settings = itertools.product((1, 4, 8), (torch.contiguous_format, torch.channels_last))
    peer = min(peer_seconds(model, pixels.shape[1:3], *setting) for setting in settings)
    print(
        f"{name}: oodscope {ours * 1000:.1f} ms, PyTorch {peer * 1000:.1f} ms, ratio {peer / ours:.2f}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tool")
    parser.add_argument("photos", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_intermixed_args()
    photos = sorted(file for file in given.photos.rglob("*") if file.is_file())
    torch.set_grad_enabled(False)
    if given.speed:
        torch.set_num_threads(1)
        for timed in given.names or TIMED:
            time_family(given.tool, timed, photos)
    else:
        passed = [compare(given.tool, published, photos) for published in given.names or PUBLISHED]
        sys.exit(0 if all(passed) else 1)
