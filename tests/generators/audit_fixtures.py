"""Writes tests/fixtures/audit/heads.json: scikit-learn's linear discriminants on folds of seeded points."""

import json
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

random = np.random.default_rng(0)
labels = random.choice(3, 150, p=[0.5, 0.3, 0.2])
points = (
    (random.normal(size=(3, 6))[labels] + random.normal(size=(150, 6))) @ random.normal(size=(6, 6)) + 2
).round(3)
unit = points / np.linalg.norm(points, axis=1, keepdims=True)
fold_of = np.arange(len(labels)) % 5

folds = []
for fold in range(5):
    own, others = fold_of == fold, fold_of != fold
    log_priors = np.log(np.bincount(labels[others]) / others.sum())
    evidence = {}
    for shrinkage in (0.01, 0.1, 0.5, 0.9):
        head = LinearDiscriminantAnalysis("lsqr", shrinkage=shrinkage).fit(unit[others], labels[others])
        evidence[str(shrinkage)] = (head.decision_function(unit[own]) - log_priors).round(6).ravel().tolist()
    folds.append(
        {
            "points": points[own].ravel().tolist(),
            "labels": labels[own].tolist(),
            "log_priors": log_priors.tolist(),
            "evidence": evidence,
        }
    )
(Path(__file__).parent.parent / "fixtures" / "audit" / "heads.json").write_text(json.dumps(folds) + "\n")
