"""Writes tests/fixtures/metrics/threshold.json: scores, and what SciPy and scikit-learn make of them."""

import json
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn import metrics

FILE = Path(__file__).resolve().parent.parent / "fixtures" / "metrics" / "threshold.json"
KEEP = 0.9
OUTLIER_RATE = 0.2
OUTLIER_COST = 3


def confident_rank(count):
    """From the top. The share of all scores above the k-th largest of a sample is Beta(k, n + 1 - k)."""
    ranks = np.arange(1, count + 1)
    return int(ranks[stats.beta.cdf(KEEP, ranks, count + 1 - ranks) <= 0.05].min())


def least_cost(inside, outlier_sets):
    scores = np.concatenate([inside, *outlier_sets])
    weights = np.concatenate([np.full(len(part), 1 / len(part)) for part in [inside, *outlier_sets]])
    accepted, kept, _ = metrics.roc_curve(
        np.arange(len(scores)) < len(inside), scores, sample_weight=weights, drop_intermediate=False
    )
    return float(((1 - OUTLIER_RATE) * (1 - kept) + OUTLIER_RATE * OUTLIER_COST * accepted).min())


def threshold_case(name, count, decimals, random):
    inside = np.sort(random.normal(2, 1, count).round(decimals))
    wrong = random.random(count) < stats.norm.sf(inside, 0.5)
    outlier_sets = [
        np.sort(random.normal(mean, 1, size).round(decimals)) for mean, size in [(1, 30), (-1, 120)]
    ]
    right_counts, wrong_counts = (
        [int(((inside >= score) & (wrong == kind)).sum()) for score in np.unique(inside)[::-1]]
        for kind in (False, True)
    )
    return {
        "name": name,
        "id": inside.tolist(),
        "wrong": wrong.astype(int).tolist(),
        "outliers": [scores.tolist() for scores in outlier_sets],
        "keep": KEEP,
        "kept_confidently": int((inside >= inside[-confident_rank(count)]).sum()),
        "outlier_rate": OUTLIER_RATE,
        "outlier_cost": OUTLIER_COST,
        "least_cost": least_cost(inside, outlier_sets),
        "right_by_step": right_counts,
        "wrong_by_step": wrong_counts,
        "binomial": [
            [events, trials, chance, float(stats.binom.cdf(events, trials, chance))]
            for trials in (count, 5000 * count)
            for chance in (0.02, 0.7)
            for events in stats.binom.ppf([1e-9, 0.05, 0.5, 0.99], trials, chance).tolist()
        ],
    }


def main():
    random = np.random.default_rng(3)
    cases = [
        threshold_case("distinct", 150, 4, random),
        threshold_case("many ties", 200, 0, random),
        threshold_case("only just enough", 29, 3, random),
    ]
    FILE.write_text("[\n" + ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases) + "\n]\n")


if __name__ == "__main__":
    main()
