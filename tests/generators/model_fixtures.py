"""Writes tests/fixtures/models: tiny models, and what PyTorch and timm compute with them."""

import io
import json
import zipfile
from pathlib import Path

import torch
import torch.nn.functional as F
from PIL import Image
from safetensors.torch import save_file
from timm.models.resnet import BasicBlock, Bottleneck, ResNet
from torch import nn

OUT = Path(__file__).parent.parent / "fixtures" / "models"
HEIGHT, WIDTH = 27, 34
MEAN, STD = torch.tensor([0.4, 0.5, 0.6]).view(3, 1, 1), torch.tensor([0.2, 0.25, 0.3]).view(3, 1, 1)
expected = {}


def pixels():
    """Three images, by the formula that the C++ tests repeat."""
    index = torch.arange(HEIGHT * WIDTH * 3)
    return torch.stack([(index * (7 + 4 * n) + index // 97) % (256 - 70 * n) for n in range(3)]).view(
        3, HEIGHT, WIDTH, 3
    )


COLOUR = (pixels().permute(0, 3, 1, 2) / 255 - MEAN) / STD
COLOUR = COLOUR.contiguous()
greys = [list(Image.fromarray(image.byte().numpy()).convert("L").tobytes()) for image in pixels()]
GREY = (torch.tensor(greys).view(3, 1, HEIGHT, WIDTH) / 255 - MEAN[0]) / STD[0]


def expect(name, logits, features=None, **others):
    arrays = {"logits": logits, **others} | ({} if features is None else {"features": features})
    expected[name] = {
        key: [[float(f"{v:.7g}") for v in row] for row in value.tolist()] for key, value in arrays.items()
    }


def unsettled(model):
    """With norms that are not the identity, so that a mistake in folding them shows."""
    for module in model.modules():
        if isinstance(module, (nn.BatchNorm1d, nn.BatchNorm2d)):
            module.weight.uniform_(0.5, 1.5)
            module.bias.normal_(0, 0.2)
            module.running_mean.normal_(0, 0.2)
            module.running_var.uniform_(0.5, 1.5)
    return model.eval()


class Block(nn.Module):
    def __init__(self, width_in, width, projects):
        super().__init__()
        self.stride, self.zeros = (1, 0) if width_in == width else (2, (width - width_in) // 2)
        self.conv1, self.bn1 = (
            nn.Conv2d(width_in, width, 3, self.stride, 1, bias=False),
            nn.BatchNorm2d(width),
        )
        self.conv2, self.bn2 = nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width)
        if projects and self.zeros:
            self.shortcut = nn.Sequential(nn.Conv2d(width_in, width, 1, 2, bias=False), nn.BatchNorm2d(width))

    def forward(self, x):
        sparse = x[:, :, :: self.stride, :: self.stride]
        skip = (
            self.shortcut(x)
            if hasattr(self, "shortcut")
            else F.pad(sparse, (0, 0, 0, 0, self.zeros, self.zeros))
        )
        return F.relu(self.bn2(self.conv2(F.relu(self.bn1(self.conv1(x))))) + skip)


class SmallResNet(nn.Module):
    def __init__(self, head, classes=5, channels=3, projects=False):
        super().__init__()
        self.head_name = head
        self.conv1, self.bn1 = nn.Conv2d(channels, 4, 3, 1, 1, bias=False), nn.BatchNorm2d(4)
        self.layer1 = nn.Sequential(Block(4, 4, projects), Block(4, 4, projects))
        self.layer2 = nn.Sequential(Block(4, 8, projects))
        self.layer3 = nn.Sequential(Block(8, 12, projects))
        self.add_module(head, nn.Linear(12, classes, bias=head not in ("deconf_c", "deconf_e")))
        if head.startswith("deconf"):
            self.deconf_g = nn.ModuleDict({"linear": nn.Linear(12, 1), "norm": nn.BatchNorm1d(1)})

    def forward(self, x):
        f = self.layer3(self.layer2(self.layer1(F.relu(self.bn1(self.conv1(x)))))).mean((2, 3))
        head = getattr(self, self.head_name)
        if not hasattr(self, "deconf_g"):
            return {"logits": head(f), "features": f}
        h = {
            "deconf_i": head(f),
            "deconf_c": F.cosine_similarity(f[:, None], head.weight[None], dim=2),
            "deconf_e": -((f[:, None] - head.weight[None]) ** 2).sum(2),
        }[self.head_name]
        g = torch.sigmoid(self.deconf_g["norm"](self.deconf_g["linear"](f)))
        return {"logits": h / g, "features": f, "h": h, "g": g}


def with_zero(logit):
    return F.pad(logit, (1, 0))


def write_native():
    for name, block, options in [
        ("basic.safetensors", BasicBlock, {}),
        ("resnext.safetensors", Bottleneck, {"cardinality": 2, "base_width": 32}),
    ]:
        model = unsettled(ResNet(block, (1, 2, 1, 1), num_classes=5, channels=(4, 4, 8, 8), **options))
        save_file(model.half().state_dict(), OUT / name)
        expect(
            name, model.float()(COLOUR), model.forward_head(model.forward_features(COLOUR), pre_logits=True)
        )

    for head in ("deconf_i", "deconf_c", "deconf_e"):
        model = unsettled(SmallResNet(head))
        save_file(model.state_dict(), OUT / f"{head}.safetensors")
        expect(f"{head}.safetensors", **model(COLOUR))

    model = unsettled(SmallResNet("linear"))
    wrapped = {"epoch": 3, "state_dict": nn.DataParallel(model).state_dict()}
    torch.save(wrapped, OUT / "padded.th", _use_new_zipfile_serialization=False)
    expect("padded.th", **model(COLOUR))

    model = unsettled(SmallResNet("fc", classes=1, channels=1, projects=True))
    torch.save(model.state_dict(), OUT / "grey_single.pth")
    expect("grey_single.pth", with_zero(model(GREY)["logits"]), model(GREY)["features"])


class Scripted(nn.Module):
    """A small classifier whose ending is the point of each fixture."""

    def __init__(self, classes=4, channels=3):
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(channels, 6, 3, 2),
            nn.BatchNorm2d(6),
            nn.GELU(),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(6, 7),
            nn.Dropout(),
        )
        self.last = nn.Linear(7, classes)

    def forward(self, x):
        return self.last(self.body(x))


class Ending(nn.Module):
    def __init__(self, net, ending):
        super().__init__()
        self.net, self.ending = net, ending

    def forward(self, x):
        features = self.net.body(x)
        return self.ending(self.net.last(features), features, x)


class WritesInForward(Scripted):
    def forward(self, x):
        torch.save(x, "written-by-model")
        return self.last(self.body(x))


class ReadsInForward(Scripted):
    def forward(self, x):
        return self.last(self.body(x)) + torch.from_file("read-by-model", size=1)


class WritesWhenLoaded(nn.Module):
    def forward(self, x):
        return x.mean((2, 3))

    @torch.jit.export
    def __getstate__(self):
        return (self.training,)

    @torch.jit.export
    def __setstate__(self, state: tuple[bool]):
        torch.save(torch.zeros(1), "written-by-model")
        self.training = state[0]


def save_script(name, module):
    """Without its debug records, which name the folders of the machine that made it."""
    with (
        zipfile.ZipFile(io.BytesIO(module.save_to_buffer())) as whole,
        zipfile.ZipFile(OUT / name, "w") as out,
    ):
        for entry in whole.namelist():
            if not entry.endswith(".debug_pkl"):
                out.writestr(zipfile.ZipInfo(entry), whole.read(entry), zipfile.ZIP_DEFLATED)


def write_scripts():
    net = unsettled(Scripted())
    logits, features = net(COLOUR), net.body(COLOUR)

    def traced(ending, source=net, example=COLOUR):
        return torch.jit.trace(Ending(source, ending).eval(), example, strict=False)

    for name, module in {
        "scripted.pt": torch.jit.script(net),
        "frozen.pt": torch.jit.freeze(torch.jit.script(net)),
        "softmax.pt": traced(lambda z, f, x: z.softmax(1)),
        "log_softmax.pt": traced(lambda z, f, x: z.log_softmax(1)),
        "tuple.pt": traced(lambda z, f, x: (f, z)),
        "dict.pt": traced(lambda z, f, x: {"embedding": f, "logits": z}),
        "one_at_a_time.pt": traced(lambda z, f, x: z.view(4), example=COLOUR[:1]),
    }.items():
        save_script(name, module)
        expect(name, logits, features)

    save_script("temperature.pt", traced(lambda z, f, x: (f, z / 2)))
    expect("temperature.pt", logits / 2, features)
    save_script("capped_after_embedding.pt", traced(lambda z, f, x: (f, z.tanh())))
    expect("capped_after_embedding.pt", logits.tanh())
    save_script("clamped_sigmoid.pt", traced(lambda z, f, x: z[:, :1].sigmoid().clamp(1e-6, 1 - 1e-6)))
    save_script("percentages.pt", traced(lambda z, f, x: z.softmax(1) * 100))
    save_script("hidden_softmax.pt", traced(lambda z, f, x: z.exp() / z.exp().sum(1, keepdim=True)))
    expect("hidden_softmax.pt", logits.log_softmax(1))
    single = unsettled(Scripted(classes=1, channels=1))
    save_script("grey_sigmoid.pt", traced(lambda z, f, x: z.sigmoid().squeeze(1), single, GREY))
    expect("grey_sigmoid.pt", with_zero(single(GREY)), single.body(GREY))
    convolutional = nn.Sequential(
        nn.Conv2d(3, 6, 3), nn.AdaptiveAvgPool2d(1), nn.Conv2d(6, 4, 1), nn.Flatten()
    ).eval()
    save_script("conv_head.pt", torch.jit.trace(convolutional, COLOUR))
    expect("conv_head.pt", convolutional(COLOUR), convolutional[:2](COLOUR).flatten(1))

    rigid = nn.Sequential(nn.Conv2d(3, 2, 8, 8), nn.Flatten(), nn.Linear(32, 4)).eval()
    save_script("only_32px.pt", torch.jit.trace(rigid, torch.zeros(2, 3, 32, 32)))
    save_script("nan_when_dark.pt", traced(lambda z, f, x: z + (x.mean((1, 2, 3))[:, None] + 1).log()))
    save_script("multi_label.pt", traced(lambda z, f, x: z.sigmoid()))
    save_script("segmenter.pt", torch.jit.trace(nn.Conv2d(3, 4, 1), COLOUR))
    save_script("training_mode.pt", torch.jit.trace(Scripted().train(), COLOUR, check_trace=False))
    save_script("writes.pt", torch.jit.script(WritesInForward()))
    save_script("reads.pt", torch.jit.script(ReadsInForward()))
    save_script("writes_when_loaded.pt", torch.jit.script(WritesWhenLoaded()))


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    torch.manual_seed(0)
    with torch.no_grad():
        write_native()
        write_scripts()
    (OUT / "expected.json").write_text(json.dumps(expected) + "\n")
