"""Weights from a formula that tests/engine/model/seeded_networks.cpp repeats, so that no fixture holds any.

A tensor is centre + spread × noise, where the noise is one endless sequence, dealt to the tensors in turn.
Centres and spreads are fitted so that every layer's output has a set size. What a norm reads is kept small,
which makes its epsilon count, and what an activation reads is large enough to reach its bends.
"""

import math
import re

import numpy as np
import torch
from torch import nn

BEFORE_BATCH_NORM, BEFORE_LAYER_NORM, BEFORE_ACTIVATION = 0.05, 0.005, 1.5
FEEDS_ACTIVATION = re.compile(
    r"(\bse\..*|fc1|block\.\d\.fc2|qkv|[qkv]_proj|pwconv1|block\.3|mlp\.0|conv_head|classifier.*|head.*|\bfc(\.\d)?|linear)$"
)
# Two layers that transformers joins when it saves them, so they must keep one spread.
UNFITTED = re.compile(r"(gate|up)_proj$")


def noise(start, count):
    """Uniform in -1..1."""
    x = np.arange(start, start + count, dtype=np.uint32)
    for _ in range(2):
        x = (x ^ (x >> 16)) * np.uint32(0x45D9F3B)
    return torch.from_numpy(((x ^ (x >> 16)) >> 8).astype(np.float32) / 2**23 - 1)


class SeededWeights:
    def __init__(self, model):
        self.model, self.tensors = model, model.state_dict()
        self.has_batch_norms = any(isinstance(module, nn.BatchNorm2d) for module in model.modules())
        self.recipes = {}
        start = 0
        for name in sorted(self.tensors, key=lambda name: name.rsplit(".")[-1]):
            tensor = self.tensors[name]
            if tensor.is_floating_point():
                self.recipes[name] = [start, 0.0, 0.0]
                self.set(name, *self.first_guess(name))
                start += tensor.numel()

    def target(self, layer):
        if FEEDS_ACTIVATION.search(layer) or UNFITTED.search(layer):
            return BEFORE_ACTIVATION
        return BEFORE_BATCH_NORM if self.has_batch_norms else BEFORE_LAYER_NORM

    def first_guess(self, name):
        layer, _, part = name.rpartition(".")
        module = self.model.get_submodule(layer)
        if isinstance(module, (nn.Conv2d, nn.Linear)) or part.startswith("in_proj"):
            if part.endswith("bias"):
                return 0, 0.3 * self.target(layer)
            gain = BEFORE_LAYER_NORM * 4 if layer.endswith("out_proj") else 2.5
            return 0, gain / math.sqrt(self.tensors[name][0].numel())
        if re.search("token|pos", part):
            return 0, 2 * BEFORE_LAYER_NORM
        if part == "weight" and isinstance(module, nn.BatchNorm2d):
            return 1.8, 0.9
        return (0, 0.4) if part in ("bias", "running_mean") else (1, 0.5)

    def set(self, name, centre, spread):
        recipe = self.recipes[name]
        recipe[1:] = float(f"{centre:.2g}"), float(f"{spread:.2g}")
        tensor = self.tensors[name]
        tensor.copy_((recipe[1] + recipe[2] * noise(recipe[0], tensor.numel())).view(tensor.shape))

    def fit(self, run):
        def before(layer, module, inputs):
            if isinstance(module, (nn.BatchNorm1d, nn.BatchNorm2d)):
                size = inputs[0].square().mean().item()
                self.set(f"{layer}.running_var", size, size / 2)
                self.set(f"{layer}.running_mean", 0, math.sqrt(size) / 3)
            elif isinstance(module, (nn.Conv2d, nn.Linear)) and not UNFITTED.search(layer):
                size = module.forward(*inputs).square().mean().sqrt().item()
                self.set(f"{layer}.weight", 0, self.recipes[f"{layer}.weight"][2] * self.target(layer) / size)

        hooks = [
            module.register_forward_pre_hook(
                lambda module, inputs, layer=layer: before(layer, module, inputs)
            )
            for layer, module in self.model.named_modules()
        ]
        # The second pass mends the layers whose bias was a large part of the first one's output.
        run()
        run()
        for hook in hooks:
            hook.remove()

    def rows(self, stored):
        """Name, shape, centre and spread of each stored tensor, in the order of the noise. Names may
        differ from the model's, so each is found by its values."""
        by_values = {tuple(self.tensors[name].flatten()[:3].tolist()): name for name in self.recipes}
        floats = {name: tensor for name, tensor in stored.items() if tensor.is_floating_point()}
        recipes = {
            name: self.recipes[by_values[tuple(floats[name].flatten()[:3].tolist())]] for name in floats
        }
        rows, reached = [], 0
        for name, (start, centre, spread) in sorted(recipes.items(), key=lambda item: item[1]):
            tensor = floats[name]
            assert start == reached and torch.equal(
                tensor.flatten(), centre + spread * noise(start, tensor.numel())
            )
            rows.append([name, list(tensor.shape), centre, spread])
            reached += tensor.numel()
        return rows
