"""Writes tests/fixtures/scores: made-up outputs, and their scores by NumPy, scikit-learn and pytorch-ood.

Run model_fixtures.py first: the perturbing scores use its models.
"""

import json
from pathlib import Path

import numpy as np
import torch
from model_fixtures import HEIGHT, MEAN, STD, WIDTH, SmallResNet
from PIL import Image
from pytorch_ood import detector
from safetensors.torch import load_file
from scipy.special import logsumexp, rel_entr, softmax
from sklearn.covariance import ledoit_wolf_shrinkage, shrunk_covariance
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

FIXTURES = Path(__file__).parent.parent / "fixtures"
OUT = FIXTURES / "scores"


def as_float32(values):
    return np.round(values, 4).astype(np.float32).astype(float)


def gen(z):
    p = softmax(z, axis=1)
    return -((p * (1 - p)) ** 0.1).sum(1)


class Case:
    """Non-negative features about a centre for each class, the last eight of them queries."""

    def __init__(self, name, classes, width, count, seed):
        random = np.random.default_rng(seed)
        centres = random.uniform(0, 2, (classes, width))
        labels = np.arange(count + 8) % classes
        mixing = np.eye(width) + random.normal(0, 0.8 / np.sqrt(width), (width, width))
        features = as_float32(np.abs(centres[labels] + random.normal(0, 0.4, (count + 8, width)) @ mixing))
        features[-3:] = as_float32(random.uniform(0, 2.5, (3, width)))
        self.name, self.is_scarce = name, count < 10 * width
        self.weight = as_float32((centres - 1) * 8 / width)
        self.bias = as_float32(1 - self.weight @ centres.mean(0) + random.normal(0, 0.3, classes))
        self.fit, self.labels, self.queries = features[:count], labels[:count], features[count:]

    def logits(self, features):
        return features @ self.weight.T + self.bias

    def stored_logits(self, features):
        return self.logits(features).astype(np.float32).astype(float)

    def distances(self, fit, labels, queries, shrinkage_from=None):
        def centred(features, groups):
            return features - np.stack([features[groups == group].mean(0) for group in groups])

        covariance = centred(fit, labels).T @ centred(fit, labels) / len(fit)
        if self.is_scarce:
            whole = centred(*(shrinkage_from or (fit, labels)))
            covariance = shrunk_covariance(covariance, ledoit_wolf_shrinkage(whole, assume_centered=True))
        offsets = queries[:, None] - np.stack([fit[labels == label].mean(0) for label in set(labels)])
        return np.einsum("qkd,de,qke->qk", offsets, np.linalg.pinv(covariance), offsets).min(1)

    def residuals(self, fit, queries):
        origin = -np.linalg.pinv(self.weight) @ self.bias
        rank = min(fit.shape[1] // 2, len(self.fit) // 4)
        rest = np.linalg.svd(fit - origin)[2][rank:]
        return np.linalg.norm((queries - origin) @ rest.T, axis=1)

    def left_out(self, measure):
        """Each fit image's value with that image left out, as with 50 images or fewer."""
        rest = [np.arange(len(self.fit)) != index for index in range(len(self.fit))]
        return np.concatenate([measure(others, self.fit[~others]) for others in rest])

    def from_pytorch_ood(self):
        head = torch.nn.Linear(*self.weight.T.shape)
        head.load_state_dict({"weight": torch.tensor(self.weight), "bias": torch.tensor(self.bias)})
        fit, queries = torch.tensor(self.fit).float(), torch.tensor(self.queries).float()
        labels = torch.tensor(self.labels)
        ash = detector.ASH(None, lambda maps: head(maps.flatten(1)), variant="ash-b", percentile=0.9)
        scores = {
            "ash": ash.predict_feature_maps(queries[:, :, None, None]),
            "nci": detector.NCI(None, head, 1e-4).fit_features(fit).predict_features(queries),
        }
        # It has no term for what lies outside the images' span.
        if not self.is_scarce:
            scores["pnml"] = detector.PNML(None, head).fit_features(fit, labels).predict_features(queries)
        return {name: -values.detach().numpy().astype(float) for name, values in scores.items()}

    def pnml(self):
        fit, unit = normalize(self.fit), normalize(self.queries)
        leverage = ((unit @ np.linalg.pinv(fit)) ** 2).sum(1)
        outside = ((unit - unit @ np.linalg.pinv(fit) @ fit) ** 2).sum(1)
        exponent = np.maximum(leverage / (1 + leverage), outside)[:, None]
        q = softmax(self.logits(unit), axis=1)
        return -np.log((q / (q + (1 - q) * q**exponent)).sum(1)) / np.log(q.shape[1])

    def auto(self):
        """With every class well covered, so that there is full trust and no class-free term."""

        def spread(features, groups):
            means = np.stack([features[groups == group].mean(0) for group in range(groups.max() + 1)])
            return means, features - means[groups]

        def components(fit, f):
            z, c = self.stored_logits(f), self.logits(f).argmax(1)

            def distance(transform, by_class):
                def groups(features):
                    return self.logits(features).argmax(1) * by_class

                whole = spread(transform(self.fit), groups(self.fit))[1]
                means, rest = spread(transform(fit), groups(fit))
                shrinkage = ledoit_wolf_shrinkage(whole, assume_centered=True)
                covariance = shrunk_covariance(rest.T @ rest / len(rest), shrinkage)
                offsets = transform(f) - means[groups(f)]
                return (offsets * np.linalg.solve(covariance, offsets.T).T).sum(1)

            raw = distance(np.asarray, 1)
            measures = [np.log(-gen(z)), np.log(distance(normalize, 1)), np.log(raw)]
            measures += [raw - distance(np.asarray, 0), -self.fdbd(fit, f)]
            return np.stack([*measures, np.bincount(self.logits(fit).argmax(1))[c]], 1)

        count = len(self.fit)
        folds = min(count, max(10, min(50, 5000 // count)))
        parts = np.split(np.arange(count), [count * fold // folds for fold in range(1, folds)])
        held_out = np.vstack([components(np.delete(self.fit, part, 0), self.fit[part]) for part in parts])
        x = components(self.fit, self.queries)
        t = (x[:, :5] - held_out[:, :5].mean(0)) / held_out[:, :5].std(0)
        return -t[:, 0] - np.maximum(t[:, 1:] * x[:, 5:] / (x[:, 5:] + 10) - 0.5, 0) @ [1, 1, 0.5, 0.5]

    def fdbd(self, fit, f):
        z = self.stored_logits(f)
        gaps = np.linalg.norm(self.weight[z.argmax(1), None] - self.weight, axis=2)
        margins = (z.max(1, keepdims=True) - z) / np.where(gaps > 0, gaps, 1)
        return margins.sum(1) / np.linalg.norm(f - fit.mean(0), axis=1)

    def expected(self):
        fit, f, z = self.fit, self.queries, self.stored_logits(self.queries)
        p, fit_p = softmax(z, axis=1), softmax(self.stored_logits(fit), axis=1)
        templates = np.stack([fit_p[fit_p.argmax(1) == k].mean(0) for k in set(fit_p.argmax(1))])
        r = self.residuals(fit, f)
        if self.is_scarce:
            fit_r = self.left_out(lambda others, one: self.residuals(fit[others], one))
        else:
            fit_r = self.residuals(fit, fit)
        clipped = self.logits(np.minimum(f, np.quantile(fit, 0.99)))
        neighbours = NearestNeighbors(n_neighbors=max(len(fit) // 100, 1)).fit(normalize(fit))
        largest = np.sort(f)[:, round(0.85 * f.shape[1]) :].sum(1)
        scores = {
            "kl_matching": -rel_entr(p[:, None], templates).sum(2).min(1),
            "residual": -r,
            "vim": logsumexp(z, axis=1) - self.stored_logits(fit).max(1).mean() / fit_r.mean() * r,
            "react": logsumexp(clipped, axis=1),
            "gen_react": gen(clipped),
            "gen_residual": gen(z) * r,
            "pnml": self.pnml(),
            "knn": -(neighbours.kneighbors(normalize(f))[0][:, -1] ** 2),
            "scale": logsumexp(self.logits(f * np.exp(f.sum(1) / largest)[:, None]), axis=1),
            "fdbd": self.fdbd(fit, f),
            "auto": self.auto(),
        }
        for suffix, transform in (("", np.asarray), ("_pp", normalize)):
            by_class = self.distances(transform(fit), self.labels, transform(f))
            scores["mahalanobis" + suffix] = -by_class
            scores["rmds" + suffix] = self.distances(transform(fit), 0 * self.labels, transform(f)) - by_class
        return scores | self.from_pytorch_ood()

    def held_out(self):
        def distance(others, one):
            return -self.distances(self.fit[others], self.labels[others], one, (self.fit, self.labels))

        return {"mahalanobis": self.left_out(distance)} if len(self.fit) <= 50 else {}

    def pooled(self):
        features = np.vstack([self.fit, self.queries])
        base = gen(self.stored_logits(features))

        def line(rows):
            x = features
            if len(x[rows]) <= x.shape[1] + 1:
                x = PCA(len(x[rows]) // 4, svd_solver="full").fit(x[rows]).transform(x)
            return LinearRegression().fit(x[rows], base[rows]).predict(x)

        # The paper's own form: a lasso on a term for each image, with the line projected out.
        count = len(base)
        components = min(64, count // 4, features.shape[1])
        design = np.c_[PCA(components, svd_solver="full").fit_transform(normalize(features)), np.ones(count)]
        off_line = np.eye(count) - design @ np.linalg.pinv(design)
        plain = off_line @ base
        penalty = 2 * np.median(np.abs(plain - np.median(plain)))
        lasso = Lasso(penalty / count, fit_intercept=False, tol=1e-12, max_iter=100_000).fit(off_line, plain)
        misfit = np.abs(off_line @ (base - lasso.coef_) + lasso.coef_)
        return {
            "rtl": line(slice(None)),
            "rtl_pp": line(np.argsort(misfit)[: round(0.8 * count)]),
            "rtl_online": np.r_[line(slice(256))[:256], line(slice(None))[256:]],
        }

    def as_json(self):
        def rows(features):
            return np.c_[self.stored_logits(features), features].ravel()

        arrays = {"weight": self.weight.ravel(), "bias": self.bias, "labels": self.labels}
        arrays |= {"fit": rows(self.fit), "queries": rows(self.queries)}
        groups = {"scores": self.expected(), "held_out": self.held_out(), "pooled": self.pooled()}
        return {"name": self.name, **lists(arrays), **{key: lists(group) for key, group in groups.items()}}


def lists(arrays):
    return {name: [float(f"{value:.8g}") for value in array] for name, array in arrays.items()}


def perturbing():
    """On images of its own, with the models and preprocessing of model_fixtures.py."""
    random = np.random.default_rng(2)
    pixels = np.stack([random.integers(0, 80 + 25 * n, (HEIGHT, WIDTH, 3), np.uint8) for n in range(6)])
    (OUT / "images").mkdir(exist_ok=True)
    for index, image in enumerate(pixels):
        Image.fromarray(image).save(OUT / "images" / f"{index}.png")
    x = ((torch.tensor(pixels).permute(0, 3, 1, 2) / 255 - MEAN) / STD).contiguous()

    def after_step(objective, epsilon):
        variable = x.clone().requires_grad_()
        objective(variable).sum().backward()
        return objective(x + epsilon * variable.grad.sign() / STD).detach()

    deconf = SmallResNet("deconf_c").eval()
    deconf.load_state_dict(load_file(FIXTURES / "models" / "deconf_c.safetensors"))
    steps = {
        epsilon: after_step(lambda images: deconf(images)["h"].amax(1), epsilon)
        for epsilon in (0.0025, 0.005, 0.01, 0.02, 0.04, 0.08)
    }
    epsilon = max(steps, key=lambda size: steps[size].mean())
    script = torch.jit.load(FIXTURES / "models" / "temperature.pt")
    odin = after_step(lambda images: (script(images)[1].double() / 2).log_softmax(1).amax(1), 0.05).exp()
    return {"epsilon": epsilon, **lists({"deconf_perturbed": steps[epsilon], "odin": odin})}


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    cases = [Case("plentiful", 4, 10, 300, 0), Case("fewer images than features", 3, 60, 40, 1)]
    (OUT / "fitted.json").write_text(json.dumps([case.as_json() for case in cases]) + "\n")
    (OUT / "perturbing.json").write_text(json.dumps(perturbing()) + "\n")
