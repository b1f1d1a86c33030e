"""Exports models by each route, for exported_fixtures.py and tests/bench/exported_backbones.py."""

import contextlib
import io
import warnings

import onnx
import torch
from torch import nn


def seeded(model):
    """timm starts some norms at zero, which would hide whole branches."""
    for module in model.modules():
        if isinstance(module, (nn.BatchNorm2d, nn.GroupNorm, nn.LayerNorm)):
            module.weight.uniform_(0.5, 1.0)
            module.bias.normal_(0, 0.2)
        if isinstance(module, nn.BatchNorm2d):
            module.running_mean.normal_(0, 0.2)
            module.running_var.uniform_(1.0, 2.0)
    model.get_classifier().weight.normal_(0, 0.3)
    model.get_classifier().bias.normal_(0, 0.3)
    return model.eval()


def features_of(model, images):
    return model.forward_head(model.forward_features(images), pre_logits=True).flatten(1)


def export_onnx(model, example, path, *, dynamo=False, free=(0,), external=False, **options):
    """`free` lists the input's dimensions that may vary."""
    if dynamo:
        options["dynamic_shapes"] = [dict.fromkeys(free, torch.export.Dim.DYNAMIC)]
        options["external_data"] = external
    else:
        options["dynamic_axes"] = {"images": {axis: f"axis{axis}" for axis in free}}
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        torch.onnx.export(model, (example,), path, dynamo=dynamo, input_names=["images"], **options)
    if dynamo:
        # Its records of each operator's source name the folders of the machine that made it.
        proto = onnx.load(path, load_external_data=False)
        for part in (proto.graph, *proto.graph.node, *proto.graph.value_info, *proto.graph.initializer):
            part.ClearField("metadata_props")
        path.write_bytes(proto.SerializeToString())
