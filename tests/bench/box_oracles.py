"""What other people's code says of a detector and its boxes."""

import contextlib
import io

import numpy as np
import torch
from netcal.metrics import ECE
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval


def every_layer(model, pixels):
    """transformers' logits and boxes for one image, as layers × queries × values."""
    states = []
    decoder = model.model.decoder
    hooks = [
        layer.register_forward_hook(lambda _, __, state: states.append(state)) for layer in decoder.layers
    ]
    last = model(pixels)
    for hook in hooks:
        hook.remove()
    normed = decoder.layernorm(torch.cat(states))
    logits, boxes = model.class_labels_classifier(normed), model.bbox_predictor(normed).sigmoid()
    assert torch.allclose(logits[-1], last.logits[0], atol=1e-4)
    return logits, boxes


def coco_figures(annotations, results, least_score=0.3):
    """AP and the matches from pycocotools, and netcal's D-ECE on those matches."""
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO(annotations)
        truth.dataset.setdefault("info", {})
        evaluation = COCOeval(truth, truth.loadRes(str(results)), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
        ap, ap50 = evaluation.stats[:2]
        # D-ECE has no cap on the number of boxes.
        evaluation.params.maxDets = [10_000]
        evaluation.params.areaRng = evaluation.params.areaRng[:1]
        evaluation.evaluate()
    scores, right, objects = [], [], 0
    for image in filter(None, evaluation.evalImgs):
        kept = (np.array(image["dtScores"]) >= least_score) & ~image["dtIgnore"][0].astype(bool)
        scores += np.array(image["dtScores"])[kept].tolist()
        right += (image["dtMatches"][0][kept] > 0).tolist()
        objects += int(np.sum(image["gtIgnore"] == 0))
    return {
        "ap": ap,
        "ap50": ap50,
        "d_ece": float(ECE(bins=10, detection=True).measure(np.array(scores), np.array(right, dtype=int))),
        "matched": sum(right),
        "false": len(right) - sum(right),
        "missed": objects - sum(right),
        "scores": scores,
        "right": right,
    }
