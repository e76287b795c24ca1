"""Fits content/twenty/neighbours.json: the principal axes of the shipped words' traits, and where a word lies on each,
by its traits or by the model's state when it is asked to describe the word.

Needs numpy, and takes about ten minutes on two cores:

    cargo build --release --example states
    python measurements/twenty/fit_neighbours.py target/release/examples/states
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from fit_readout import ridge
from states import states_of

from examples import (
    CONTENT,
    LANGS,
    PROMPTS,
    TRAITS,
    VALUES,
    Table,
    table,
    title,
    with_short_sheet,
)

AXES = 64
RIDGE = 3.0
BATCH = 50


def values(word: Table) -> list[float]:
    known = {trait: value for label, value in VALUES.items() for trait in word["traits"].get(label, [])}
    return [known.get(trait, -1.0) for trait in TRAITS]


def as_added(path: Path) -> list[str]:
    """A shipped word as an operator might add it: by an English name, with a short sheet, or by other names."""
    word, draw = table(path), random.Random(path.stem)
    with_sheet = with_short_sheet(path, word, draw.choice([*LANGS, "ja", "en"]), draw)
    langs = draw.choice([LANGS, ["ja", "en"], ["ja"], [draw.choice(LANGS[2:])]])
    return [word["names"]["en"][0], with_sheet, title([word["names"][lang][0] for lang in langs])]


def requests(things: list[str]) -> list[str]:
    endings = [PROMPTS["thing"].format(thing) + PROMPTS["description"] for thing in things]
    return [json.dumps([[PROMPTS["descriptions"]], endings[at : at + BATCH]]) for at in range(0, len(endings), BATCH)]


def main(program: str) -> None:
    paths = sorted(CONTENT.glob("words/*.toml"), key=lambda path: path.stem)
    traits = np.array([values(table(path)) for path in paths])
    forms = [list(things) for things in zip(*map(as_added, paths), strict=True)]
    states = states_of([request for things in forms for request in requests(things)], program)
    places, scales, directions = np.linalg.svd(traits - traits.mean(0), full_matrices=False)
    axes = []
    for at in range(AXES):
        weights = [float(f"{weight:.3g}") for weight in directions[at] / scales[at]]
        by_traits = {"bias": round(float(-traits.mean(0) @ weights), 5), "weights": weights}
        axes.append({"by_traits": by_traits, "by_state": ridge(states, np.tile(places[:, at], len(forms)), RIDGE)})
    fitted = {"format": 1, "traits": list(TRAITS), "axes": axes}
    (CONTENT / "neighbours.json").write_text(json.dumps(fitted, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
