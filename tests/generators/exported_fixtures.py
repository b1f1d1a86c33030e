"""Writes tests/fixtures/exported: tiny ONNX and TorchScript models, and what PyTorch computes with them."""

import copy
import json
from functools import partial
from typing import NamedTuple

import model_fixtures as base
import onnx
import onnxruntime
import torch
import torch.nn.functional as F
from backbones import export_onnx, features_of, seeded
from model_fixtures import COLOUR, GREY, Ending, Scripted, expect, save_script, unsettled, with_zero
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, quantize_dynamic, quantize_static
from timm.layers import GroupNormAct, StdConv2d
from timm.models.byobnet import ByobNet, ByoModelCfg, _rep_vgg_bcfg
from timm.models.resnetv2 import ResNetV2
from timm.models.swin_transformer import SwinTransformer
from torch import nn

OUT = base.OUT = base.OUT.parent / "exported"


def export(name, model, example=COLOUR, **options):
    if name.endswith(".pt"):
        save_script(name, torch.jit.trace(model, example, strict=False))
    else:
        export_onnx(model, example, OUT / name, dynamo="dynamo" in name, **options)


def edit(source, name, change):
    proto = onnx.load(OUT / source, load_external_data=False)
    change(proto)
    (OUT / name).write_bytes(proto.SerializeToString())


def linear(layer, scale=1.0):
    return {"weight": layer.weight.flatten(1) * scale, "bias": layer.bias[None] * scale}


class Fed(nn.Module):
    """A classifier whose input is the point of each fixture."""

    def __init__(self, net, prepare):
        super().__init__()
        self.net, self.prepare = net, prepare

    def forward(self, x):
        return self.net(self.prepare(x))


def write_endings(net):
    logits, features = net(COLOUR), net.body(COLOUR)

    def ending(function, source=net):
        return Ending(source, function).eval()

    for name, function, options in [
        ("plain.onnx", lambda z, f, x: z, {"free": (0, 2, 3)}),
        ("fixed_batch.onnx", lambda z, f, x: z, {"free": ()}),
        ("softmax.onnx", lambda z, f, x: z.softmax(1), {}),
        ("softmax_dynamo.onnx", lambda z, f, x: z.softmax(1), {}),
        ("log_softmax.onnx", lambda z, f, x: z.log_softmax(1), {}),
        ("log_of_softmax.onnx", lambda z, f, x: z.softmax(1).log(), {}),
        ("several.onnx", lambda z, f, x: (z.argmax(1), f, z), {}),
        ("named.onnx", lambda z, f, x: (z * 3, z), {"output_names": ["other", "logits"]}),
        ("old.onnx", lambda z, f, x: z, {"opset_version": 9, "keep_initializers_as_inputs": True}),
    ]:
        export(name, ending(function), **options)
        expect(name, logits, features, **linear(net.last))
    export("one_at_a_time.onnx", ending(lambda z, f, x: z.view(4)), COLOUR[:1])
    export("channels_last.onnx", Fed(net, lambda x: x.permute(0, 3, 1, 2)).eval(), COLOUR.permute(0, 2, 3, 1))
    normalising = Fed(net, lambda x: (x.permute(0, 3, 1, 2).float() / 255 - base.MEAN) / base.STD).eval()
    export("bytes.onnx", normalising, base.pixels().byte())
    export("functions.onnx", ending(lambda z, f, x: z), export_modules_as_functions={nn.Linear})
    edit("plain.onnx", "unsorted.onnx", lambda proto: proto.graph.node.reverse())
    for name in ("one_at_a_time", "channels_last", "bytes", "functions", "unsorted"):
        expect(f"{name}.onnx", logits, features, **linear(net.last))

    export("temperature.onnx", ending(lambda z, f, x: z / 2))
    expect("temperature.onnx", logits / 2, features, **linear(net.last, 0.5))
    export("hidden_softmax.onnx", ending(lambda z, f, x: z.exp() / z.exp().sum(1, keepdim=True)))
    expect("hidden_softmax.onnx", logits.log_softmax(1))
    half = copy.deepcopy(net).half()
    export("half.onnx", half, COLOUR.half(), do_constant_folding=False)
    expect("half.onnx", half.float()(COLOUR), half.body(COLOUR), **linear(half.last))
    single = unsettled(Scripted(classes=1, channels=1))
    export("grey_sigmoid.onnx", ending(lambda z, f, x: z.sigmoid().squeeze(1), single), GREY)
    export("sigmoid_in_place.pt", ending(lambda z, f, x: z.sigmoid_(), single), GREY)
    padded = {"weight": F.pad(single.last.weight, (0, 0, 1, 0)), "bias": with_zero(single.last.bias[None])}
    for name in ("grey_sigmoid.onnx", "sigmoid_in_place.pt"):
        expect(name, with_zero(single(GREY)), single.body(GREY), **padded)

    quantize_dynamic(OUT / "plain.onnx", OUT / "quantised.onnx", op_types_to_quantize=["MatMul"])
    session = onnxruntime.InferenceSession(OUT / "quantised.onnx")
    alone = [torch.tensor(session.run(None, {"images": image[None].numpy()})[0]) for image in COLOUR]
    expect("quantised.onnx", torch.cat(alone))

    export("nan_when_dark.onnx", ending(lambda z, f, x: z + (x.mean((1, 2, 3))[:, None] + 1).log()))
    export("multi_label.onnx", ending(lambda z, f, x: z.sigmoid()))
    export("percentages.onnx", ending(lambda z, f, x: z.softmax(1) * 100))
    export("segmenter.onnx", nn.Conv2d(3, 4, 1))
    export("four_channels.onnx", Scripted(channels=4).eval(), torch.zeros(2, 4, 27, 34))
    training = {"training": torch.onnx.TrainingMode.TRAINING, "do_constant_folding": False}
    export("batch_statistics.onnx", Scripted().body[:-1], COLOUR[:1], free=(), **training)
    export("batch_mean.onnx", ending(lambda z, f, x: z - z.mean(0)))
    dropping = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(), nn.Linear(3, 4))
    export("dropout.onnx", dropping, **training)
    expect("dropout.onnx", dropping.eval()(COLOUR), dropping[:2](COLOUR), **linear(dropping[3]))
    rigid = nn.Sequential(nn.Conv2d(3, 2, 8, 8), nn.Flatten(), nn.Linear(32, 4)).eval()
    export("only_32px.onnx", rigid, torch.zeros(2, 3, 32, 32))


def write_edited():
    def custom(proto):
        proto.graph.node[0].domain = "com.example"
        proto.opset_import.add(domain="com.example", version=1)

    def recursive(proto):
        function = proto.functions[0]
        function.node[0].domain, function.node[0].op_type = function.domain, function.name

    def relocate(place):
        def change(proto):
            for tensor in proto.graph.initializer:
                for entry in tensor.external_data:
                    entry.value = place if entry.key == "location" else entry.value

        return change

    edit("plain.onnx", "custom_operator.onnx", custom)
    edit("plain.onnx", "two_inputs.onnx", lambda proto: proto.graph.input.add(name="mask"))
    edit("functions.onnx", "recursive.onnx", recursive)
    proto = onnx.load(OUT / "plain.onnx")
    onnx.save(proto, OUT / "split.onnx", save_as_external_data=True, location="split.data", size_threshold=64)
    base.expected["split.onnx"] = base.expected["plain.onnx"]
    edit("split.onnx", "data_above.onnx", relocate("inner/../../split.data"))


class Terms(NamedTuple):
    g: torch.Tensor
    h: torch.Tensor


class DeConf(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = unsettled(Scripted()).body
        self.centres = nn.Parameter(torch.randn(4, 7))
        self.divisor = unsettled(nn.Sequential(nn.Linear(7, 1), nn.BatchNorm1d(1), nn.Sigmoid()))

    def terms(self, f):
        return F.linear(F.normalize(f), F.normalize(self.centres)), self.divisor(f)

    def forward(self, x):
        h, g = self.terms(self.body(x))
        return Terms(g, h)


class Returning(nn.Module):
    def __init__(self, net, choose):
        super().__init__()
        self.net, self.choose = net, choose

    def forward(self, x):
        f = self.net.body(x)
        return self.choose(*self.net.terms(f), f)


def write_decomposed():
    net = DeConf().eval()
    features = net.body(COLOUR)
    h, g = net.terms(features)
    save_script("deconf_fields.pt", torch.jit.script(net))
    expect("deconf_fields.pt", h / g, features, h=h, g=g)
    for name, choose, options in [
        ("deconf_named.pt", lambda h, g, f: {"g": g, "logits": h / g, "h": h}, {}),
        ("deconf_named.onnx", lambda h, g, f: (g, h), {"output_names": ["G", "H"]}),
        ("deconf_triple.pt", lambda h, g, f: (h / g, h, g), {}),
        ("deconf_triple_dynamo.onnx", lambda h, g, f: (h, g[:, 0], (h / g).softmax(1)), {}),
        ("deconf_pair.pt", lambda h, g, f: (f, h, g), {}),
        ("deconf_pair.onnx", lambda h, g, f: (h, g), {}),
    ]:
        export(name, Returning(net, choose).eval(), **options)
        expect(name, h / g, features, h=h, g=g)
    # Each of these only looks like h and g.
    for name, choose, options, logits in [
        ("logits_and_g.pt", lambda h, g, f: (g, h / g), {}, h / g),
        ("not_the_quotient.pt", lambda h, g, f: {"logits": h / g + 1, "h": h, "g": g}, {}, h / g + 1),
    ]:
        export(name, Returning(net, choose).eval(), **options)
        expect(name, logits)
    export("confidence.onnx", Returning(net, lambda h, g, f: (h, g)).eval(), output_names=["y", "confidence"])
    expect("confidence.onnx", h, F.normalize(features))


def write_backbones():
    bit = {"norm_layer": partial(GroupNormAct, num_groups=4), "conv_layer": partial(StdConv2d, eps=1e-8)}
    repvgg = ByoModelCfg(blocks=_rep_vgg_bcfg((1, 2), (1 / 8, 1 / 16)), stem_type="rep", stem_chs=8)
    for family, model in {
        "bit": ResNetV2((1, 1), channels=(32, 32), num_classes=5, stem_type="fixed", stem_chs=8, **bit),
        "repvgg": ByobNet(repvgg, num_classes=5),
        "swin": SwinTransformer(
            (24, 32), 4, num_classes=5, embed_dim=4, depths=(2, 1), num_heads=(1, 2), window_size=2
        ),
    }.items():
        model, images = seeded(model), COLOUR[:, :, :24, :32]
        cropped = Fed(model, lambda x: x[:, :, :24, :32]).eval()
        for name in (f"{family}.pt", f"{family}.onnx", f"{family}_dynamo.onnx"):
            export(name, cropped, external=True)
            expect(name, model(images), features_of(model, images), **linear(model.get_classifier()))


class ColourImages(CalibrationDataReader):
    def __init__(self):
        self.batches = ({"images": image[None].numpy()} for image in COLOUR)

    def get_next(self):
        return next(self.batches, None)


def write_lookalikes(single):
    """Outputs that could pass for logits."""
    export("mean_sigmoid.onnx", Ending(single, lambda z, f, x: (z.sigmoid() + (2 * z).sigmoid()) / 2).eval())
    export("with_embedding.pt", Ending(single, lambda z, f, x: (z, F.normalize(f))).eval())
    padded = {"weight": F.pad(single.last.weight, (0, 0, 1, 0)), "bias": with_zero(single.last.bias[None])}
    expect("with_embedding.pt", with_zero(single(COLOUR)), single.body(COLOUR), **padded)
    # With few classes, the rounded probabilities may sum to 1 by chance.
    export(
        "quantised_softmax.onnx", Ending(unsettled(Scripted(classes=30)), lambda z, f, x: z.softmax(1)).eval()
    )
    quantize_static(
        OUT / "quantised_softmax.onnx",
        OUT / "quantised_softmax.onnx",
        ColourImages(),
        QuantFormat.QOperator,
        ["MatMul", "Gemm", "Softmax"],
    )


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    for old in OUT.iterdir():
        old.unlink()
    torch.manual_seed(0)
    with torch.no_grad():
        write_endings(unsettled(Scripted()))
        write_edited()
        write_decomposed()
        write_backbones()
        write_lookalikes(unsettled(Scripted(classes=1)))
    (OUT / "expected.json").write_text(json.dumps(base.expected) + "\n")
