"""Writes tests/fixtures/models/networks.json.z: for each architecture and source, its tensors' names and
shapes, its configuration, and what its maker's own code computes with seeded weights."""

import json
import re
import struct
import tempfile
import zlib
from pathlib import Path

import cifar_networks
import timm
import torch
import torch.nn.functional as F
import transformers as hf
from pytorch_ood.model import WideResNet
from safetensors.torch import load_file
from seeded_weights import SeededWeights, noise
from timm.models._hub import save_config_for_hf
from torch import nn
from torchvision import models as tv

OUT = Path(__file__).parent.parent / "fixtures" / "models" / "networks.json.z"
CLASSES, KEPT_FEATURES, TOLERANCE = 5, 12, 2e-4
cases = {}


def images(height, width):
    """Noise on a ramp, and fainter noise, with mean and std 0.5."""
    count = height * width * 3
    ramp = torch.arange(count) * 100 // count
    grain = (noise(0, 2 * count).view(2, count) * 64).floor() + 64
    pixels = torch.stack([grain[0] + ramp, grain[1] // 4 + 200 - ramp])
    return (pixels.view(2, height, width, 3).permute(0, 3, 1, 2) / 255 - 0.5).contiguous() / 0.5


def outputs_of(model, x, options):
    """Logits, and the features that the last linear layers read."""
    inputs = {}
    hooks = [
        module.register_forward_pre_hook(lambda module, given: inputs.update({module: given[0]}))
        for module in model.modules()
        if isinstance(module, nn.Linear) and module.out_features == CLASSES
    ]
    result = model(x, **options)
    for hook in hooks:
        hook.remove()
    if inputs:
        return torch.cat([getattr(result, "logits", result), *inputs.values()], 1), CLASSES
    if isinstance(result, torch.Tensor):
        return result, 0
    tokens = result.last_hidden_state
    return tokens[:, 0] if tokens.dim() == 3 else result.pooler_output.flatten(1), 0


def require_lively(name, model, run):
    """The outputs must depend on the image and on the norms' epsilon, far beyond the test's tolerance."""
    rows = run()
    norms = [module for module in model.modules() if hasattr(module, "eps")]
    usual = [norm.eps for norm in norms]
    for norm in norms:
        norm.eps = {1e-5: 1e-3, 1e-3: 1e-5, 1e-6: 1e-12}.get(norm.eps, 1e-6)
    for what, difference in ("image", rows[0] - rows[1]), ("epsilon", run() - rows):
        assert (difference / (1 + rows.abs())).abs().max() > 10 * TOLERANCE, f"{name} ignores its {what}"
    for norm, epsilon in zip(norms, usual, strict=True):
        norm.eps = epsilon


def add(name, title, model, size=(61, 72), folder=False, rename=(), **options):
    model.eval()
    x = images(*size)

    def kept():
        rows, classes = outputs_of(model, x, options)
        return torch.cat([rows[:, : classes + KEPT_FEATURES // 2], rows[:, -KEPT_FEATURES // 2 :]], 1)

    weights = SeededWeights(model)
    weights.fit(kept)
    require_lively(name, model, kept)
    rows, classes = outputs_of(model, x, options)
    case = {"title": title, "size": size, "classes": classes, "features": rows.shape[1] - classes}
    case["rows"] = [[float(f"{value:.6g}") for value in row] for row in kept().tolist()]
    stored = model.state_dict()
    if folder:
        with tempfile.TemporaryDirectory() as scratch:
            config = Path(scratch, "config.json")
            if isinstance(model, hf.PreTrainedModel):
                model.save_pretrained(scratch)
                stored = load_file(Path(scratch, "model.safetensors"))
            else:
                save_config_for_hf(model, config)
            case["config"] = json.loads(config.read_text())
    for pattern, replacement in rename:
        stored = {re.sub(pattern, replacement, key): tensor for key, tensor in stored.items()}
    cases[name] = case | {"tensors": weights.rows(stored)}
    print(name, sum(tensor.numel() for tensor in stored.values()), flush=True)


def from_timm(architecture, title, folder=True, suffix="", size=(61, 72), rename=(), **arguments):
    model = timm.create_model(architecture, **{"num_classes": CLASSES} | arguments)
    add(f"timm {architecture}{suffix}{'' if folder else ', bare'}", title, model, size, folder, rename)


def from_torchvision(architecture, title, suffix="", replace=None, rename=(), **arguments):
    model = tv.get_model(architecture, num_classes=CLASSES, **arguments)
    for name, module in (replace or {}).items():
        model.set_submodule(name, module)
    add(f"torchvision {architecture}{suffix}", title, model, rename=rename)


def from_transformers(kind, title, folder=True, suffix="", size=(61, 72), options=None, **settings):
    model_class = getattr(hf, kind)
    model = model_class(model_class.config_class(num_labels=CLASSES, **settings))
    add(
        f"transformers {kind}{suffix}{'' if folder else ', bare'}",
        title,
        model,
        size,
        folder,
        **(options or {}),
    )


def narrow_resnet(architecture, **arguments):
    """The configuration keeps the published name, and the widths come from the shapes."""
    model = timm.models.ResNet(
        num_classes=CLASSES, channels=(16, 16, 32, 32), layers=(1, 2, 1, 1), **arguments
    )
    model.pretrained_cfg = timm.get_pretrained_cfg(architecture).to_dict() | {"architecture": architecture}
    return model


def add_resnets():
    blocks = timm.models.resnet
    deep = {"stem_width": 8, "stem_type": "deep"}
    model = narrow_resnet("resnet18d", block=blocks.BasicBlock, avg_down=True, **deep)
    add("timm resnet-d", "ResNet-12-D", model, folder=True)
    add("timm resnet-c", "ResNet-17-C", narrow_resnet("resnet50c", block=blocks.Bottleneck, **deep))
    model = narrow_resnet(
        "resnext50d_32x4d", block=blocks.Bottleneck, cardinality=2, base_width=32, avg_down=True, **deep
    )
    add("timm resnext-d", "ResNeXt-17-D", model, folder=True)
    add(
        "timm wide resnet",
        "Wide ResNet-17",
        narrow_resnet("wide_resnet50_2", block=blocks.Bottleneck, base_width=128),
    )
    for suffix, head in {
        "dropout": [nn.Dropout(), nn.Linear(32, CLASSES)],
        "MLP": [nn.Linear(32, 16), nn.ReLU(), nn.Dropout(), nn.Linear(16, CLASSES)],
        "normed MLP": [
            nn.BatchNorm1d(32),
            nn.Linear(32, 16),
            nn.BatchNorm1d(16),
            nn.ReLU(),
            nn.Linear(16, CLASSES),
        ],
    }.items():
        model = narrow_resnet("resnet18", block=blocks.BasicBlock)
        model.fc = nn.Sequential(*head)
        add(
            f"resnet with a {suffix} head",
            "ResNet-12",
            model,
            rename=[("^(?!fc)", "backbone."), ("^", "module.")],
        )

    small = {"embedding_size": 16, "hidden_sizes": [32, 64, 64, 128], "depths": [1, 2, 1, 1]}
    kind = "ResNetForImageClassification"
    from_transformers(kind, "ResNet-17", folder=False, **small)
    strides = {"downsample_in_first_stage": True, "downsample_in_bottleneck": True}
    from_transformers(kind, "ResNet-17", suffix=", other strides", **strides, **small)
    from_transformers("ResNetModel", "ResNet-12", layer_type="basic", **small)


def add_cifar_and_dense():
    add("xternalz WideResNet", "WideResNet-16-2", WideResNet(CLASSES, depth=16, widen_factor=2), (32, 32))
    add("meliketoy WideResNet", "WideResNet-16-2", cifar_networks.BiasedWideResNet(CLASSES), (32, 32))
    for port in ("andreasveit", "bamos", "bearpaw", "kuangliu"):
        add(
            f"{port} DenseNet",
            "DenseNet-BC-22 (CIFAR form)",
            cifar_networks.densenet(port, CLASSES),
            (32, 32),
        )
    plain = cifar_networks.densenet("andreasveit", CLASSES, bottleneck=False)
    add("DenseNet without bottlenecks", "DenseNet-13 (CIFAR form)", plain, (32, 32))
    small = {"growth_rate": 16, "block_config": (2, 3, 2, 2), "num_classes": CLASSES}
    add("timm DenseNet", "DenseNet-23", timm.models.DenseNet(**small))
    dotted = [(r"(denselayer\d+\.(norm|conv))", r"\1.")]
    add("torchvision DenseNet, as published", "DenseNet-23", tv.DenseNet(**small), rename=dotted)
    gpleiss = tv.DenseNet(num_init_features=24, **small)
    gpleiss.features.conv0 = cifar_networks.convolution(3, 24, 3)
    del gpleiss.features.norm0, gpleiss.features.relu0, gpleiss.features.pool0
    add(
        "gpleiss DenseNet", "DenseNet-BC-23 (CIFAR form)", gpleiss, (32, 32), rename=[("norm5", "norm_final")]
    )


def add_mobile():
    from_torchvision("mobilenet_v2", "MobileNetV2", width_mult=0.35)
    from_torchvision("mobilenet_v3_large", "MobileNetV3-Large")
    from_torchvision("mobilenet_v3_small", "MobileNetV3-Small")
    head = nn.Sequential(nn.Dropout(), nn.Linear(576, CLASSES))
    from_torchvision("mobilenet_v3_small", "MobileNetV3-Small", " with a new head", {"classifier": head})
    from_torchvision("efficientnet_b0", "EfficientNet-B0")
    from_torchvision("efficientnet_b5", "EfficientNet-B5")
    from_torchvision("efficientnet_v2_s", "EfficientNetV2-S")
    from_timm("mobilenetv2_050", "MobileNetV2", folder=False)
    from_timm("mobilenetv3_large_075", "MobileNetV3-Large", folder=False)
    from_timm("tf_mobilenetv3_small_075", "MobileNetV3-Small")
    from_timm("tf_mobilenetv3_small_minimal_100", "MobileNetV3-Small (minimal)", folder=False)
    from_timm("efficientnet_b0", "EfficientNet-B0", folder=False)
    from_timm("tf_efficientnet_b0", "EfficientNet-B0")
    from_timm("efficientnet_lite0", "EfficientNet-Lite0")
    from_timm("tf_efficientnetv2_b0", "EfficientNetV2-B0", folder=False)
    from_transformers("MobileNetV2ForImageClassification", "MobileNetV2", depth_multiplier=0.35)


def add_convnexts():
    widths, depths = [16, 32, 48, 64], [1, 2, 2, 1]
    settings = [
        tv.convnext.CNBlockConfig(*row) for row in zip(widths, [*widths[1:], None], depths, strict=True)
    ]
    add("torchvision ConvNeXt", "ConvNeXt", tv.ConvNeXt(settings, num_classes=CLASSES))
    from_timm("convnext_atto", "ConvNeXt-Atto")
    authors = [(r"stem\.", "downsample_layers.0."), (r"stages\.(\d)\.downsample", r"downsample_layers.\1")]
    authors += [
        ("blocks.", ""),
        ("conv_dw", "dwconv"),
        ("mlp.fc", "pwconv"),
        ("head.norm", "norm"),
        ("head.fc", "head"),
    ]
    for name, arguments, rename in [
        ("timm ConvNeXt with its norm first", {"head_norm_first": True}, []),
        ("timm ConvNeXt with a hidden layer", {"head_hidden_size": 24}, []),
        ("the authors' ConvNeXt", {}, authors),
    ]:
        model = timm.models.ConvNeXt(num_classes=CLASSES, dims=widths, depths=depths, **arguments)
        add(name, "ConvNeXt", model, rename=rename)
    from_transformers("ConvNextForImageClassification", "ConvNeXt", hidden_sizes=widths, depths=depths)


class AuthorsDinov2(timm.models.VisionTransformer):
    """They resample positions by a factor that is a tenth of a patch too large."""

    def _pos_embed(self, x):
        grid = self.pos_embed[:, 1:].unflatten(1, (5, 5)).permute(0, 3, 1, 2)
        grid = F.interpolate(grid, scale_factor=(3.1 / 5, 3.1 / 5), mode="bicubic").flatten(2).transpose(1, 2)
        return torch.cat([(self.cls_token + self.pos_embed[:, :1]).expand(len(x), 1, -1), x + grid], 1)


def add_transformers():
    square = (48, 48)
    # Of the published width and depth, from which the heads are known, but with a narrow MLP.
    model = tv.VisionTransformer(48, 16, 12, 3, 192, 96, num_classes=CLASSES, representation_size=24)
    add("torchvision ViT", "ViT-Ti/16", model, square)
    tiny = {"size": square, "img_size": 48, "mlp_ratio": 0.5}
    from_timm("vit_tiny_patch16_224", "ViT-Ti/16", folder=False, **tiny)
    small = tiny | {"embed_dim": 48, "depth": 2, "num_heads": 4}
    from_timm("vit_base_patch16_224", "ViT/16", suffix=", averaged", global_pool="avg", **small)
    from_timm("vit_base_patch16_224_miil", "ViT/16", **small)
    from_timm("vit_base_patch16_clip_224", "ViT/16", **small)
    from_timm("deit_tiny_distilled_patch16_224", "DeiT/16 (distilled)", **small)
    from_timm("deit3_small_patch16_224", "DeiT III/16", **small)
    other_size = small | {"size": (42, 56), "img_size": 70, "dynamic_img_size": True, "num_classes": 0}
    from_timm("vit_small_patch14_dinov2", "DINOv2 ViT/14", **other_size)
    from_timm("vit_giant_patch14_reg4_dinov2", "DINOv2 ViT/14", **other_size)
    model = AuthorsDinov2(42, 14, num_classes=0, embed_dim=192, num_heads=3, mlp_ratio=0.5, init_values=1)
    model.pos_embed, model.mask_token = (
        nn.Parameter(torch.zeros(1, 26, 192)),
        nn.Parameter(torch.zeros(1, 192)),
    )
    add("the authors' DINOv2", "DINOv2 ViT-Ti/14", model, (42, 42))

    vit = {"size": square, "image_size": 48, "intermediate_size": 96}
    from_transformers(
        "ViTForImageClassification", "ViT-Ti/16", False, hidden_size=192, num_attention_heads=3, **vit
    )
    few = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
    from_transformers(
        "ViTForImageClassification", "ViT/16", hidden_act="relu", layer_norm_eps=1e-5, **vit, **few
    )
    resized = {"size": (64, 80), "options": {"interpolate_pos_encoding": True}}
    from_transformers("ViTModel", "ViT/16", hidden_act="gelu_new", qkv_bias=False, **vit | resized, **few)
    from_transformers("DeiTForImageClassification", "DeiT/16 (distilled)", **vit, **few)
    from_transformers("DeiTForImageClassificationWithTeacher", "DeiT/16 (distilled)", **vit, **few)
    dino = {"size": (42, 56), "image_size": 70, "patch_size": 14, "mlp_ratio": 1}
    from_transformers("Dinov2Model", "DINOv2 ViT/14", use_swiglu_ffn=True, **dino, **few)
    wide = {"hidden_size": 192, "num_attention_heads": 3}
    from_transformers("Dinov2Model", "DINOv2 ViT-Ti/14", False, use_swiglu_ffn=True, **dino, **wide)
    from_transformers("Dinov2ForImageClassification", "DINOv2 ViT/14", **dino, **few)
    from_transformers("Dinov2WithRegistersForImageClassification", "DINOv2 ViT/14", **dino, **few)


if __name__ == "__main__":
    hf.logging.disable_progress_bar()
    with torch.no_grad():
        add_resnets()
        add_cifar_and_dense()
        add_convnexts()
        add_transformers()
        add_mobile()
    text = json.dumps(cases, separators=(",", ":")).encode()
    # As Qt's qUncompress reads it.
    OUT.write_bytes(struct.pack(">I", len(text)) + zlib.compress(text, 9))
