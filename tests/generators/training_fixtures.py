"""Each head's loss and gradients, and a few steps of each optimiser, from PyTorch in float64.

Writes tests/fixtures/training: oracle.safetensors, whose tensors are named CASE/PART/TENSOR, and the
open-set figures from scikit-learn and NumPy.
"""

import json
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from sklearn.metrics import f1_score
from torch import nn
from torch.distributions import Dirichlet, kl_divergence

OUT = Path(__file__).parents[1] / "fixtures" / "training"
# Sixteen channels take the Winograd path, and the sides leave tiles half empty.
WIDTH, SIZE, CLASSES, PLACEHOLDERS = 16, (14, 18), 4, 3
LABELS = torch.tensor([0, 1, 3, 3, 2, 0])
PARTNERS, SHARES = torch.tensor([0, 5, 2]), torch.tensor([0.25, 0.5, 0.875])
BETA, GAMMA, ANNEALED = 0.7, 0.3, 0.35
EVIDENCE = {"softplus": F.softplus, "relu": F.relu, "exp": lambda z: z.clamp(max=10).exp()}


class Block(nn.Module):
    def __init__(self, stride):
        super().__init__()
        self.stride = stride
        self.conv1, self.bn1 = nn.Conv2d(WIDTH, WIDTH, 3, stride, 1, bias=False), nn.BatchNorm2d(WIDTH)
        self.conv2, self.bn2 = nn.Conv2d(WIDTH, WIDTH, 3, 1, 1, bias=False), nn.BatchNorm2d(WIDTH)

    def forward(self, x):
        y = self.bn2(self.conv2(F.relu(self.bn1(self.conv1(x)))))
        return F.relu(y + x[:, :, :: self.stride, :: self.stride])


class Model(nn.Module):
    def __init__(self, head):
        super().__init__()
        torch.manual_seed(0)
        self.conv1, self.bn1 = nn.Conv2d(3, WIDTH, 3, 1, 1, bias=False), nn.BatchNorm2d(WIDTH)
        self.layer1, self.layer2, self.layer3 = (nn.Sequential(Block(stride)) for stride in (1, 2, 2))
        for norm in (module for module in self.modules() if isinstance(module, nn.BatchNorm2d)):
            nn.init.uniform_(norm.weight, 0.5, 1.5)
            nn.init.uniform_(norm.bias, -0.3, 0.3)
        self.body = set(self.state_dict())
        self.kind = head
        self.last = "fc" if head == "proser" else head
        self.add_module(self.last, nn.Linear(WIDTH, CLASSES, bias=head not in ("deconf_c", "deconf_e")))
        if head.startswith("deconf"):
            self.deconf_g = nn.ModuleDict({"linear": nn.Linear(WIDTH, 1), "norm": nn.BatchNorm1d(1)})
        if head == "proser":
            self.proser = nn.Linear(WIDTH, PLACEHOLDERS)
        self.double()

    def features(self, x, mixes=False):
        x = self.layer2(self.layer1(F.relu(self.bn1(self.conv1(x)))))
        if mixes:
            share = SHARES.view(-1, 1, 1, 1)
            x = torch.cat([x[:3], share * x[3:] + (1 - share) * x[PARTNERS]])
        return self.layer3(x).mean((2, 3))

    def loss(self, x, data_loss):
        f = self.features(x, mixes=self.kind == "proser")
        last = getattr(self, self.last)
        if self.kind == "proser":
            return proser_loss(last(f), self.proser(f).max(1).values)
        if self.kind.startswith("evidence"):
            return evidential_loss(EVIDENCE[self.kind.split("_")[1]](last(f)) + 1, data_loss)
        if self.kind == "fc":
            return F.cross_entropy(last(f), LABELS)
        h = {
            "deconf_i": last(f),
            "deconf_c": F.cosine_similarity(f[:, None], last.weight[None], dim=2),
            "deconf_e": -((f[:, None] - last.weight[None]) ** 2).sum(2),
        }[self.kind]
        return F.cross_entropy(h / torch.sigmoid(self.deconf_g["norm"](self.deconf_g["linear"](f))), LABELS)


def proser_loss(logits, placeholder):
    extended = torch.cat([logits, placeholder[:, None]], 1)
    others = torch.stack(
        [torch.cat([row[:y], row[y + 1 :]]) for row, y in zip(extended[:3], LABELS[:3], strict=True)]
    )
    return (
        F.cross_entropy(extended[:3], LABELS[:3])
        + BETA * F.cross_entropy(others, torch.full((3,), CLASSES - 1))
        + GAMMA * F.cross_entropy(extended[3:], torch.full((3,), CLASSES))
    )


def evidential_loss(alpha, kind):
    y = F.one_hot(LABELS, CLASSES)
    belief = Dirichlet(alpha)
    data = {
        "squared": (y - belief.mean) ** 2 + belief.variance,
        "log": -y * belief.mean.log(),
        "digamma": y * (alpha.sum(1, keepdim=True).digamma() - alpha.digamma()),
    }[kind].sum(1)
    wrong = kl_divergence(Dirichlet(y + (1 - y) * alpha), Dirichlet(torch.ones_like(alpha)))
    return (data + ANNEALED * wrong).mean()


def write():
    pixels = torch.randint(0, 256, (len(LABELS), *SIZE, 3), generator=torch.Generator().manual_seed(1))
    pixels = (pixels * torch.linspace(0.3, 1, len(LABELS)).view(-1, 1, 1, 1)).byte()
    x = (pixels.permute(0, 3, 1, 2).double() / 255 - 0.5) / 0.25
    found = {}

    def keep(prefix, tensors, wanted):
        for name, tensor in tensors:
            if wanted(name) and not name.endswith("tracked"):
                found[f"{prefix}/{name}"] = tensor.detach().float().contiguous()

    body = Model("fc").body
    keep("body", Model("fc").state_dict().items(), body.__contains__)
    cases = [(head, "") for head in ("fc", "deconf_i", "deconf_c", "deconf_e", "proser")]
    cases += [("evidence_softplus", "squared"), ("evidence_relu", "log"), ("evidence_exp", "digamma")]
    for head, data_loss in cases:
        model = Model(head)
        keep(f"{head}/start", model.state_dict().items(), lambda name: name not in body)
        keep(f"{head}/outputs", outputs_of(model, x), bool)
        loss = model.train().loss(x, data_loss)
        loss.backward()
        found[f"{head}/loss"] = loss.detach().float().view(1)
        # The stem's gradient has been through every layer.
        gradients = [(name, tensor.grad) for name, tensor in model.named_parameters()]
        keep(f"{head}/gradient", gradients, lambda name, every=head == "fc": every or "layer" not in name)

    for case, head, clip in (("sgd", "deconf_i", 0.5), ("adamw", "fc", 1e9)):
        model = Model(head)
        groups = [
            {"params": [p for name, p in model.named_parameters() if not name.startswith("deconf_i")]},
            {
                "params": [p for name, p in model.named_parameters() if name.startswith("deconf_i")],
                "weight_decay": 0,
            },
        ]
        optimiser = (
            torch.optim.SGD(groups, 0.1, 0.9, weight_decay=0.05)
            if case == "sgd"
            else torch.optim.AdamW(groups, 0.001, weight_decay=0.5)
        )
        # The first three steps of five.
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 5)
        for _ in range(3):
            optimiser.zero_grad()
            model.loss(x, "").backward()
            nn.utils.clip_grad_norm_(model.parameters(), clip)
            optimiser.step()
            schedule.step()
        keep(f"{case}/end", model.state_dict().items(), lambda name: "layer" not in name or "bn" in name)

    OUT.mkdir(exist_ok=True)
    save_file(found | {"pixels": pixels}, OUT / "oracle.safetensors")


def outputs_of(model, x):
    """What scoring should give, with the running statistics."""
    f = model.eval().features(x)
    z = getattr(model, model.last)(f)
    if model.kind == "proser":
        return [("score", z.max(1).values - model.proser(f).max(1).values), ("probabilities", z.softmax(1))]
    if model.kind.startswith("evidence"):
        alpha = EVIDENCE[model.kind.split("_")[1]](z) + 1
        return [("score", -CLASSES / alpha.sum(1)), ("probabilities", Dirichlet(alpha).mean)]
    return []


def write_open_set():
    random = np.random.default_rng(0)
    cases = []
    for name, classes, used, right in (
        ("usual", 5, 5, 0.7),
        ("a class never met", 6, 4, 0.5),
        ("all wrong", 3, 3, 0),
    ):
        labels = random.integers(0, used, 60)
        predicted = np.where(
            random.random(60) < right, labels, (labels + random.integers(1, used, 60)) % used
        )
        # Whole numbers, so that there are ties.
        known, outliers = random.integers(3, 12, 60), random.integers(0, 8, 25)
        wins = (known[:, None] > outliers) + 0.5 * (known[:, None] == outliers)
        cases.append(
            {
                "name": name,
                "classes": classes,
                "labels": labels.tolist(),
                "predicted": predicted.tolist(),
                "id": known.tolist(),
                "outliers": outliers.tolist(),
                "oscr": (wins * (labels == predicted)[:, None]).mean(),
                "macro_f1": f1_score(labels, predicted, average="macro"),
            }
        )
    (OUT / "open_set.json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    write()
    write_open_set()
