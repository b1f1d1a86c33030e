"""perturbed_mahalanobis.py MODEL DATA/cifar

The Mahalanobis score of a ResNet-20 that oodscope trained, without and with input perturbation, in PyTorch.
oodscope perturbs no fitted score. As for deconf_perturbed, the step is the one that raises the mean score of
ID images most.
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from sklearn.metrics import roc_auc_score
from train_against_pytorch import ResNet20

STEPS = (0.0025, 0.005, 0.01, 0.02, 0.04, 0.08)


def pixels_in(folder):
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    pictures = [np.array(Image.open(file).convert("RGB").resize((32, 32), Image.BILINEAR)) for file in files]
    return torch.tensor(np.stack(pictures)).permute(0, 3, 1, 2) / 255, [file.parent.name for file in files]


def main(file, data):
    model = ResNet20(10)
    model.fc = torch.nn.Identity()
    with safe_open(file, "pt") as stored:
        preprocessing = json.loads(stored.metadata()["oodscope"])["preprocessing"]
        model.load_state_dict(
            {name: stored.get_tensor(name) for name in model.state_dict() if "num_batches" not in name}
        )
    model.eval().requires_grad_(False).to(memory_format=torch.channels_last)
    mean, std = (torch.tensor(preprocessing[key]).view(3, 1, 1) for key in ("mean", "std"))

    def features(pixels):
        return model((pixels - mean) / std).double()

    fit, names = pixels_in(data / "cifar10-fit")
    fitted = torch.cat([features(part) for part in fit.split(32)])
    labels = torch.tensor(np.unique(names, return_inverse=True)[1])
    means = torch.stack([fitted[labels == label].mean(0) for label in range(10)])
    precision = (fitted - means[labels]).T.cov(correction=0).pinverse()

    def score(pixels):
        gaps = features(pixels)[:, None] - means
        return -(gaps @ precision * gaps).sum(2).amin(1)

    def scores_at(pixels, steps):
        """A row for the images as they are, then one for each step."""
        columns = []
        for part in pixels.split(32):
            moving = part.clone().requires_grad_()
            plain = score(moving)
            direction = torch.autograd.grad(plain.sum(), moving)[0].sign()
            columns.append(torch.stack([plain.detach(), *(score(part + step * direction) for step in steps)]))
        return torch.cat(columns, 1).numpy()

    familiar = pixels_in(data / "cifar10-test")[0]
    step = STEPS[scores_at(familiar[::20], STEPS)[1:].mean(1).argmax()]
    torch.manual_seed(0)
    outliers = [pixels_in(data / name)[0] for name in ("tinyimagenet", "cifar100", "mnist")]
    outliers += [(0.5 + 0.25 * torch.randn(300, 3, 32, 32)).clamp(0, 1), torch.rand(300, 3, 32, 32)]
    id_scores, *ood_scores = (scores_at(pixels, [step]) for pixels in (familiar, *outliers))
    for row, title in enumerate(("as it is", f"with a step of {step}")):
        cut = np.sort(id_scores[row])[len(familiar) // 20]
        rates = 100 * np.array(
            [
                [
                    roc_auc_score([1] * len(familiar) + [0] * len(ood[row]), [*id_scores[row], *ood[row]]),
                    (ood[row] < cut).mean(),
                ]
                for ood in ood_scores
            ]
        )
        print(title, *(f"{auroc:.1f} / {tnr:.1f}" for auroc, tnr in [*rates, rates.mean(0)]), sep=" | ")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
