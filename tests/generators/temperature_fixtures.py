"""Writes tests/fixtures/metrics/temperature.json: logits, and what SciPy and scikit-learn give for them."""

import numpy as np
from metric_fixtures import adaptive_ece, binned_gaps, write
from scipy import optimize, special, stats
from sklearn import metrics

BINS = 7


def best_temperature(logits, labels):
    def nll(temperature):
        return -special.log_softmax(logits / temperature, axis=1)[np.arange(len(labels)), labels].mean()

    return optimize.minimize_scalar(nll, bounds=(0.05, 20), method="bounded", options={"xatol": 1e-10}).x


def noise_floor(probability, bin_of):
    """The expected ECE when each event happens with the probability that it claims."""
    total = 0.0
    for number in np.unique(bin_of):
        chances = probability[bin_of == number]
        counts = np.arange(len(chances) + 1)
        total += stats.poisson_binom(chances).pmf(counts) @ np.abs(counts - chances.sum())
    return total / len(probability)


def case(name, logits, true_temperature, random):
    logits = (logits * 16).round() / 16  # Exact as floats.
    labels = np.argmax(logits / true_temperature + random.gumbel(size=logits.shape), axis=1)
    folds = random.integers(10, size=len(labels))
    without = np.array([best_temperature(logits[folds != fold], labels[folds != fold]) for fold in range(10)])
    p = special.softmax(logits / without[folds, None], axis=1)
    classes = range(p.shape[1])
    confidence, right = p.max(axis=1), p.argmax(axis=1) == labels
    edges = np.quantile(confidence, np.arange(1, BINS + 1) / BINS, method="inverted_cdf")
    bin_of = np.searchsorted(edges, confidence)
    members = [bin_of == number for number in np.unique(bin_of)]
    intervals = [
        stats.binomtest(right[one].sum(), one.sum()).proportion_ci(method="wilson") for one in members
    ]
    return {
        "name": name,
        "bins": BINS,
        "logits": logits.tolist(),
        "labels": labels.tolist(),
        "folds": folds.tolist(),
        "on_all": best_temperature(logits, labels),
        "without": without.tolist(),
        "ece": np.dot(*binned_gaps(right, confidence, BINS)),
        "noise_floor": noise_floor(confidence, np.ceil(confidence * BINS)),
        "adaptive_ece": adaptive_ece(right, confidence, BINS),
        "adaptive_floor": noise_floor(confidence, bin_of),
        "classwise_ece": np.mean([np.dot(*binned_gaps(labels == k, p[:, k], BINS)) for k in classes]),
        "classwise_floor": np.mean([noise_floor(p[:, k], np.ceil(p[:, k] * BINS)) for k in classes]),
        "nll": metrics.log_loss(labels, p, labels=classes),
        "brier": metrics.brier_score_loss(labels, p, labels=classes, scale_by_half=False),
        "equal_count_mce": max(abs(right[one].mean() - confidence[one].mean()) for one in members),
        "equal_count_sizes": [int(one.sum()) for one in members],
        "equal_count_lows": [interval.low for interval in intervals],
        "equal_count_highs": [interval.high for interval in intervals],
    }


def main():
    random = np.random.default_rng(2)
    write(
        "temperature.json",
        [
            case("overconfident", random.normal(0, 8, (150, 5)), 3, random),
            case("underconfident", random.normal(0, 0.5, (80, 2)), 0.25, random),
            case("many classes", random.normal(0, 4, (30, 40)), 1.5, random),
            case("many ties", random.normal(0, 3, (2, 3))[random.integers(2, size=60)], 2, random),
        ],
    )


if __name__ == "__main__":
    main()
