"""exported_backbones.py PROBE [--models NAME…] [--batches N] [--keep FOLDER]

Exports full-size timm models with seeded weights as TorchScript and through both ONNX exporters, and holds
oodscope's logits, features and last layer to PyTorch's. PROBE is the built oodscope-model-probe.
It also times each ONNX file on one core, against Python's onnxruntime at its best batch size.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
import timm
import torch

sys.path.append(str(Path(__file__).parent.parent / "generators"))
from backbones import export_onnx, features_of, seeded  # noqa: E402

SIDE, IMAGES, TOLERANCE = 224, 4, 1e-3
MEAN, STD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
ROUTES = {
    "trace.pt": lambda model, example, path: torch.jit.trace(model, example, check_trace=False).save(path),
    "legacy.onnx": export_onnx,
    "dynamo.onnx": lambda *arguments: export_onnx(*arguments, dynamo=True, external=True),
}


def python_rate(path, images, batches):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    best = 0
    for size in (1, IMAGES):
        for _ in range(batches + 1):
            began = time.thread_time()
            session.run(None, {"images": images[:size].numpy()})
            best = max(best, size / (time.thread_time() - began))
    return best


def check(name, folder, arguments):
    torch.manual_seed(0)
    model = seeded(timm.create_model(name))
    pixels = torch.randint(256, (IMAGES, SIDE, SIDE, 3), dtype=torch.uint8)
    pixels.numpy().tofile(folder / "pixels")
    images = ((pixels / 255 - MEAN) / STD).permute(0, 3, 1, 2).contiguous()
    head = model.get_classifier()
    logits, features = model(images).numpy(), features_of(model, images).numpy()
    layer = torch.cat([head.weight.flatten(), head.bias]).numpy()

    worst = 0
    for route, export in ROUTES.items():
        path = folder / f"{name}.{route}"
        if not path.exists():
            export(model, images[:2], path)
        probe = [arguments.probe, path, str(SIDE), folder, str(arguments.batches)]
        rate = float(subprocess.run(probe, check=True, stdout=subprocess.PIPE).stdout)
        rows = np.fromfile(folder / "rows", np.float32).reshape(IMAGES, -1)
        found = [*np.split(rows, [logits.shape[1]], axis=1), np.fromfile(folder / "layer")]
        errors = [np.abs(a - b).max() for a, b in zip(found, (logits, features, layer), strict=True)]
        worst = np.max([worst, *errors])
        peer = f"{python_rate(path, images, arguments.batches):.2f}" if route.endswith(".onnx") else ""
        cells = [name, route, *(f"{error:.0e}" for error in errors), f"{rate:.2f}", peer]
        print("| " + " | ".join(cells) + " |", flush=True)
    return worst <= TOLERANCE


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("probe")
    usual = ["resnetv2_50x1_bit", "repvgg_a2", "swin_tiny_patch4_window7_224"]
    parser.add_argument("--models", nargs="+", default=usual)
    parser.add_argument("--batches", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="keeps the exports here, and uses those that it finds")
    arguments = parser.parse_args()
    print("| Model | Route | Logits | Features | Last layer | Images/s | Python's |\n" + "|---" * 7 + "|")
    with torch.no_grad(), tempfile.TemporaryDirectory() as scratch:
        agreements = [check(name, arguments.keep or Path(scratch), arguments) for name in arguments.models]
    sys.exit(0 if all(agreements) else f"Some differ from PyTorch by more than {TOLERANCE}.")
