"""Fits content/twenty/weights.json: how the embedded answerer weighs its model against traits, and where its five
answers begin. Needs numpy and scipy. The arguments are files that `dohyo twenty eval --rows` wrote.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

WEIGHTS = Path(__file__).parents[2] / "content/twenty/weights.json"
STEPS = ["no", "probably_no", "neither", "probably_yes", "yes"]
# "Neither" is the answer from this chance of it, and the game's threshold for it is the second number.
NEITHER_FROM, NEITHER_THRESHOLD = 0.3, 0.4
PENALTY = 0.05
# The shipped words list all their kinds, so the data alone would never let the model say that a word with traits is a
# kind of some other thing. An added word may list none.
LEAST_FOR_ANOTHER = -1.3


def evidence(paths: list[str]) -> dict[str, np.ndarray]:
    """Each number of the answers' `basis`, with NaN where one has none. Rules and refusals are left out."""
    rows = [json.loads(line) for path in paths for line in Path(path).read_text().splitlines()]
    rows = [row for row in rows if row.get("basis", "").startswith("model ") and row["label"] in STEPS]
    numbers = [dict(re.findall(r"(\w+) (-?\d+\.\d+)", row["basis"])) for row in rows]
    names = ["model", "neither", "share", "same", "stored", "plainly", "trust", "English", "compared"]
    names += ["precedents", "usual", "translated"]
    flags = ["names another", "sheet only", "name only"]
    return (
        {name: np.array([float(row.get(name, "nan")) for row in numbers]) for name in names}
        | {flag: np.array([float(flag in row["basis"]) for row in rows]) for flag in flags}
        | {"step": np.array([STEPS.index(row["label"]) for row in rows])}
    )


def meant(rows: dict[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    return np.asarray(np.nan_to_num(expit(weights[0] + weights[1] * rows["share"] + weights[2] * rows["same"]), nan=1))


def log_odds(rows: dict[str, np.ndarray], weights: np.ndarray) -> np.ndarray:
    """The signs are those of `Evidence::signs`."""
    stored, estimated = (meant(rows, weights[:3]) * ~np.isnan(rows[name]) for name in ["stored", "plainly"])
    model, another, sheet, name = (rows[it] for it in ["model", "names another", "sheet only", "name only"])
    traits, trust = 1 - sheet - name, rows["trust"]
    by_source = [1, trust * model, trust * rows["usual"], trust * rows["English"]]
    signs = [model, another, another * traits, stored * rows["stored"], stored * model]
    signs += [np.nansum([trust * rows["precedents"], (1 - traits) * stored * rows["stored"]], axis=0)]
    signs += [rows["compared"], model * ~np.isnan(rows["compared"]), trust * traits, trust * name]
    signs += [estimated * sign * source for sign in [rows["plainly"], model] for source in [1 - name, name]]
    signs += [sign * source for sign in by_source for source in [traits, sheet, name]]
    return np.asarray(weights[3:] @ np.nan_to_num(np.array(signs)))


def loss(odds: np.ndarray, holds: np.ndarray, weights: np.ndarray) -> float:
    return float(-log_expit(np.where(holds, odds, -odds)).sum() + PENALTY * weights @ weights)


def regression(signs: np.ndarray, holds: np.ndarray) -> np.ndarray:
    return np.asarray(minimize(lambda it: loss(it @ signs, holds, it), np.zeros(len(signs))).x)


def best_cut(odds: np.ndarray, is_above: np.ndarray, cuts: np.ndarray) -> float:
    return float(max(cuts, key=lambda cut: np.sum((odds > cut) == is_above)))


def fit(rows: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    step, sided = rows["step"], rows["step"] != 2
    start = np.array([-3, 1, 3] + [0] * 26)
    bounds = [(LEAST_FOR_ANOTHER if at == 5 else None, None) for at in range(len(start))]
    weights = minimize(lambda it: loss(log_odds(rows, it)[sided], step[sided] > 2, it), start, bounds=bounds).x
    odds = log_odds(rows, weights)
    signs = np.array([np.ones_like(odds), rows["neither"], meant(rows, weights[:3]) * (rows["stored"] == 0), abs(odds)])
    neither = regression(signs, ~sided)
    neither[0] += logit(NEITHER_THRESHOLD) - logit(NEITHER_FROM)
    # A plain yes or no begins where it is the label more often than "probably" or the other side is.
    grid = np.arange(0.5, 4, 0.1)
    no, yes = -best_cut(-odds, step == 0, grid), best_cut(odds, step == 4, grid)
    return {"meant": weights[:3], "yes": weights[3:], "neither": neither, "cuts": np.array([no, yes])}


def save(fitted: dict[str, np.ndarray]) -> None:
    """The file's other weights stay."""
    text = json.dumps(json.loads(WEIGHTS.read_text()) | {name: it.round(2).tolist() for name, it in fitted.items()})
    WEIGHTS.write_text(text + "\n")
    print(text)


if __name__ == "__main__":
    save(fit(evidence(sys.argv[1:])))
