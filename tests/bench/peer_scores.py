"""Ten scores fitted and computed by pytorch-ood on CIFAR ResNet-20, in the two ways that its manual shows."""

import time

import torch
from peer_models import Files, images_in
from pytorch_ood import detector as detectors
from pytorch_ood.api import FeaturesDetector, LogitsDetector
from pytorch_ood.metrics import OODMetrics


class Labelled(Files):
    """By sub-folder, and outliers below 0."""

    def __init__(self, known, unknown, transform):
        files, outliers = images_in(known), images_in(unknown) if unknown else []
        super().__init__(files + outliers, transform)
        names = sorted({file.parent.name for file in files})
        self.labels = [names.index(file.parent.name) for file in files] + [-1] * len(outliers)

    def __getitem__(self, index):
        return super().__getitem__(index), self.labels[index]


def ten_detectors(encode, head):
    """By oodscope's names for them."""

    def classify(images):
        return head(encode(images))

    return {
        "msp": detectors.MaxSoftmax(classify),
        "maxlogit": detectors.MaxLogit(classify),
        "energy": detectors.EnergyBased(classify),
        "entropy": detectors.Entropy(classify),
        "gen": detectors.GEN(classify),
        "kl_matching": detectors.KLMatching(classify),
        "mahalanobis": detectors.Mahalanobis(encode),
        "rmds": detectors.RMD(encode),
        "knn": detectors.KNN(encode),
        "vim": detectors.ViM(encode, 32, head.weight, head.bias),
    }


def auroc_of(batches):
    metrics = OODMetrics()
    for scores, labels in batches:
        metrics.update(scores, labels)
    return metrics.compute()["AUROC"]


def a_pass_for_each(ten, fit, test, device):
    """Its quick start: a detector wraps the model, and is given the loaders."""
    aurocs = {}
    for name, detector in ten.items():
        detector.to(device).fit(fit)
        aurocs[name] = auroc_of((detector(images.to(device)), labels) for images, labels in test)
    return aurocs


def one_pass(ten, fit, test, device, encode, head):
    """As its benchmarks do with `cache=True`: the outputs are kept, and all detectors read them."""

    def outputs_of(loader):
        batches = [(encode(images.to(device)), labels) for images, labels in loader]
        return [torch.cat(parts) for parts in zip(*batches, strict=True)]

    (known, classes), (features, labels) = outputs_of(fit), outputs_of(test)
    aurocs = {}
    for name, detector in ten.items():
        detector.to(device)
        if isinstance(detector, LogitsDetector):
            if detector.requires_fit:
                detector.fit_logits(head(known), classes)
            scores = detector.predict_logits(head(features))
        else:
            assert isinstance(detector, FeaturesDetector)
            scores = detector.fit_features(known, classes).predict_features(features)
        aurocs[name] = auroc_of([(scores, labels)])
    return aurocs


@torch.no_grad()
def timed(case, folders, peer, settings, layout, *, keeps_outputs):
    """Seconds, and each score's AUROC. `peer` and `settings` are those that run this model fastest."""
    peer.prepare(settings)
    head = case.model.linear

    def encode(images):
        return case.model.features(images.contiguous(memory_format=layout))

    fit = peer.loader(Labelled(folders["fit"], None, case.transform), settings)
    test = peer.loader(Labelled(folders["id"], folders["ood"], case.transform), settings)
    began = time.perf_counter()
    given = (ten_detectors(encode, head), fit, test, peer.device)
    aurocs = one_pass(*given, encode, head) if keeps_outputs else a_pass_for_each(*given)
    return time.perf_counter() - began, aurocs
