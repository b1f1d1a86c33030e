"""Writes tests/fixtures/formats with PyTorch, safetensors and timm themselves.

Usage: python tests/generators/format_fixtures.py
"""

import argparse
import collections
import io
import json
import os
import pickle
import shutil
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.torch
import timm
import torch
from timm.models._hub import save_config_for_hf
from torch import nn

FOLDER = Path(__file__).resolve().parents[1] / "fixtures" / "formats"
PRE_ZIP = {"_use_new_zipfile_serialization": False}


class MakesAFolderWhenLoaded:
    def __reduce__(self):
        return os.mkdir, ("made-by-a-pickle",)


def varied_weights():
    """A state dict with every element type and every kind of view."""
    weights = nn.Sequential(nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2)).state_dict()
    shared = torch.randn(24)
    weights["view.offset"] = shared[5:11].view(2, 3)
    weights["view.transposed"] = shared.view(4, 6).t()
    weights["view.stepped"] = shared[1::4]
    weights["view.expanded"] = shared[:3].expand(2, 3)
    weights["empty"] = torch.zeros(0, 3)
    weights["parameter"] = nn.Parameter(torch.randn(2))
    weights["annotated"] = torch.randn(2)
    weights["annotated"].note = "a tensor with attributes is pickled in its own way"
    for name in (
        "float64",
        "float16",
        "bfloat16",
        "int32",
        "int16",
        "int8",
        "uint8",
        "bool",
    ):
        weights[f"type.{name}"] = torch.tensor([0, 1.5, 100]).to(getattr(torch, name))
    return weights


def dense(weights):
    return {name: tensor.detach().contiguous().clone() for name, tensor in weights.items()}


def describe(weights):
    """A line for each tensor: name, type, shape, and the bytes of a contiguous copy."""
    lines = []
    for name, tensor in sorted(dense(weights).items()):
        data = bytes(tensor.reshape(-1).view(torch.uint8).tolist())
        lines.append(f"{name} {tensor.dtype} {list(tensor.shape)} {data.hex()}".rstrip() + "\n")
    return "".join(lines)


def training_state(weights):
    model = nn.Linear(2, 2)
    optimiser = torch.optim.Adam(model.parameters())
    model(torch.ones(2)).sum().backward()
    optimiser.step()
    cycle = []
    cycle.append(cycle)
    return {
        "epoch": 3,
        "optimizer": optimiser.state_dict(),
        "model_ema": {"0.weight": torch.zeros(1)},
        "model_state_dict": weights,
        "best": torch.tensor(0.9),
        "phases": torch.ones(2, dtype=torch.complex64),
        "args": argparse.Namespace(rate=0.1, folder=Path("data"), seed=2**70, shift=-(2**40)),
        "history": [
            np.float64(0.5),
            np.arange(3),
            {1, 2},
            frozenset({3}),
            b"\xff",
            bytearray(2),
        ],
        "counts": collections.defaultdict(list, queue=collections.deque([1])),
        "criterion": nn.CrossEntropyLoss(),
        "cycle": cycle,
        "trap": MakesAFolderWhenLoaded(),
    }


def write_loadable(weights):
    (FOLDER / "weights.txt").write_text(describe(weights))
    safetensors.torch.save_file(dense(weights), FOLDER / "weights.safetensors", {"format": "pt"})
    torch.save(weights, FOLDER / "weights.pt")
    torch.save(weights, FOLDER / "weights-pre-zip.pt", **PRE_ZIP)
    state = training_state(weights)
    with mock.patch("torch.serialization.location_tag", return_value="cuda:0"):
        torch.save(state, FOLDER / "training-cuda.pt")
        for protocol in (2, 3, 4, 5):
            torch.save(
                state,
                FOLDER / f"training-protocol-{protocol}.pt",
                pickle_protocol=protocol,
                **PRE_ZIP,
            )
    torch.serialization.set_crc32_options(False)
    torch.save(weights, FOLDER / "weights-no-crc.pt")
    torch.serialization.set_crc32_options(True)
    torch.save(
        ({"my_classifier": weights, "loss": torch.ones(1)}, 7),
        FOLDER / "unusual-place.pt",
        **PRE_ZIP,
    )


def without_source_records(archive):
    """Source locations name the folders of whoever runs this."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(archive) as source,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            if not name.endswith((".debug_pkl", "model.json")):
                target.writestr(name, source.read(name))
    return packed.getvalue()


def write_other_models():
    model = nn.Sequential(nn.Linear(2, 2))
    example = (torch.ones(1, 2),)
    archive = io.BytesIO()
    torch.jit.save(torch.jit.trace(model, example), archive)
    (FOLDER / "script.pt").write_bytes(without_source_records(archive))
    archive = io.BytesIO()
    torch.export.save(torch.export.export(model, example), archive)
    (FOLDER / "exported.pt2").write_bytes(without_source_records(archive))
    # The step that is skipped only adds custom functions, and would need the onnx package.
    utilities = "torch.onnx._internal.torchscript_exporter.onnx_proto_utils"
    with mock.patch(f"{utilities}._add_onnxscript_fn", lambda proto, _: proto):
        torch.onnx.export(model, example, FOLDER / "model.onnx", dynamo=False)

    torch.save(model, FOLDER / "module.pt")
    torch.save({"model": model, "loss": torch.ones(1)}, FOLDER / "module-pre-zip.pt", **PRE_ZIP)
    torch.save(
        {"teacher": model.state_dict(), "student": model.state_dict()},
        FOLDER / "two-models.pt",
    )
    torch.save({"epoch": 3}, FOLDER / "no-tensors.pt")
    (FOLDER / "plain.pkl").write_bytes(pickle.dumps({"epoch": 3}))
    for name, tensor in {
        "sparse": torch.eye(2).to_sparse(),
        "complex": torch.ones(2, dtype=torch.complex64),
        "float8": torch.ones(2).to(torch.float8_e4m3fn),
        "endless": torch.ones(1).expand(10**6, 10**6),
    }.items():
        torch.save(
            {"fc.weight": tensor},
            FOLDER / f"{name}.pt",
            **({} if name == "float8" else PRE_ZIP),
        )


def write_timm_config():
    model = timm.create_model("resnet18.a1_in1k", num_classes=2)
    labels = {
        "label_names": ["n01440764", "n01443537"],
        "label_descriptions": {
            "n01440764": "tench, Tinca tinca",
            "n01443537": "goldfish",
        },
    }
    file = FOLDER / "timm-config.json"
    save_config_for_hf(model, file, labels)
    file.write_text(json.dumps(json.loads(file.read_text())) + "\n")


def main():
    torch.manual_seed(0)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    # The pre-zip format would keep each module's source and its path.
    with mock.patch(
        "torch.serialization.get_source_lines_and_file",
        return_value=([""], 0, "module.py"),
    ):
        write_loadable(varied_weights())
        write_other_models()
    write_timm_config()


if __name__ == "__main__":
    main()
