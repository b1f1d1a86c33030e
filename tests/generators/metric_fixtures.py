"""Writes tests/fixtures/metrics: inputs, and the figures that scikit-learn and NumPy give for them."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

FOLDER = Path(__file__).resolve().parent.parent / "fixtures" / "metrics"


def first_at_95(is_positive, scores):
    """The false-positive rate and the threshold where the true-positive rate first reaches 95 %."""
    false_rate, true_rate, thresholds = metrics.roc_curve(is_positive, scores, drop_intermediate=False)
    index = np.argmax(true_rate >= 0.95)
    return false_rate[index], thresholds[index]


def pr_points(is_positive, scores):
    """By rising recall, without the point that scikit-learn adds at a recall of 0."""
    precision, recall, _ = metrics.precision_recall_curve(is_positive, scores)
    return {"recall": recall[-2::-1].round(10).tolist(), "precision": precision[-2::-1].round(10).tolist()}


def detection_case(name, known, outliers):
    scores = np.concatenate([known, outliers])
    is_known = np.arange(len(scores)) < len(known)
    accepted, threshold = first_at_95(is_known, scores)
    curve = metrics.roc_curve(is_known, scores, drop_intermediate=False)
    return {
        "name": name,
        "id": sorted(known),
        "outliers": sorted(outliers),
        "auroc": metrics.roc_auc_score(is_known, scores),
        "tnr_at_tpr95": 1 - accepted,
        "threshold": threshold,
        "fpr95_ood_positive": first_at_95(~is_known, -scores)[0],
        "aupr_in": metrics.average_precision_score(is_known, scores),
        "aupr_out": metrics.average_precision_score(~is_known, -scores),
        "outliers_accepted": curve[0].tolist(),
        "id_kept": curve[1].tolist(),
        "pr_in": pr_points(is_known, scores),
        "pr_out": pr_points(~is_known, -scores),
    }


def binned_gaps(happened, probability, bins):
    """Each filled bin's share of the rows, and its gap between frequency and probability."""
    frequency, mean = calibration_curve(happened, probability, n_bins=bins, pos_label=True)
    counts = np.histogram(-probability, np.linspace(-1, 0, bins + 1))[0][::-1]
    return counts[counts > 0] / len(probability), np.abs(frequency - mean)


def adaptive_ece(right, confidence, bins):
    ranks = -(-np.arange(1, bins + 1) * len(right) // bins)
    bin_of = np.searchsorted(np.sort(confidence)[ranks - 1], confidence)
    return np.abs(np.bincount(bin_of, confidence - right)).sum() / len(right)


def calibration_case(name, logits, bins, random):
    """Labels are drawn from softer logits, so the model is overconfident."""
    labels = np.argmax(0.6 * logits + random.gumbel(size=logits.shape), axis=1)
    log_p = (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).round(14)
    p = np.exp(log_p)
    classes = range(p.shape[1])
    confidence, right = p.max(axis=1), p.argmax(axis=1) == labels
    shares, gaps = binned_gaps(right, confidence, bins)
    return {
        "name": name,
        "bins": bins,
        "log_probabilities": log_p.tolist(),
        "labels": labels.tolist(),
        "accuracy": right.mean(),
        "mean_confidence": confidence.mean(),
        "ece": shares @ gaps,
        "mce": gaps.max(),
        "adaptive_ece": adaptive_ece(right, confidence, bins),
        "classwise_ece": np.mean([np.dot(*binned_gaps(labels == k, p[:, k], bins)) for k in classes]),
        "nll": metrics.log_loss(labels, p, labels=classes),
        "brier": metrics.brier_score_loss(labels, p, labels=classes, scale_by_half=False),
    }


def write(name, cases):
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (FOLDER / name).write_text(f"[\n{lines}\n]\n")


def main():
    random = np.random.default_rng(1)

    def normal(mean, count, decimals):
        return random.normal(mean, 1, count).round(decimals)

    FOLDER.mkdir(parents=True, exist_ok=True)
    write(
        "detection.json",
        [
            detection_case("overlapping", normal(1.5, 137, 4), normal(0, 71, 4)),
            detection_case("many ties", normal(1, 200, 0), normal(0, 160, 0)),
            detection_case("95 % is a whole number", normal(1, 60, 3), normal(0, 20, 3)),
            detection_case("worse than chance", normal(-2, 33, 2), normal(0, 45, 2)),
            detection_case("separated", normal(20, 9, 2), normal(0, 5, 2)),
            detection_case("all equal", np.full(7, 3.0), np.full(4, 3.0)),
            detection_case("one each", np.array([2.0]), np.array([1.0])),
        ],
    )
    few_rows = random.normal(0, 2, (7, 3))
    write(
        "calibration.json",
        [
            calibration_case("five classes", random.normal(0, 3, (127, 5)), 15, random),
            calibration_case("many ties", few_rows[random.integers(7, size=90)], 10, random),
            calibration_case("fewer rows than bins", random.normal(0, 2, (6, 4)), 15, random),
        ],
    )


if __name__ == "__main__":
    main()
