"""Fits `filled` in content/twenty/weights.json: how `words fill` answers a trait. Players choose questions that may well
hold, and most traits do not hold, so the weights for questions would fill in far too many yeses.

Needs numpy and scipy, and takes about ten minutes on two cores:

    cargo build --release --example states
    python measurements/twenty/fit_filling.py target/release/examples/states
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from fit_neighbours import requests, values
from fit_weights import regression, save
from states import states_of

from examples import (
    CONTENT,
    LANGS,
    PROMPTS,
    TRAITS,
    Table,
    context,
    fold,
    sheet,
    table,
    title,
)

FIT = Path(__file__).parent / "fit"
SHIPPED = np.array([values(table(path)) for path in CONTENT.glob("words/*.toml")])
YES = json.loads((CONTENT / "readout.json").read_text())["heads"]["yes"]
NEIGHBOURS = json.loads((CONTENT / "neighbours.json").read_text())


def score(head: Table, states: np.ndarray) -> np.ndarray:
    hidden = [np.maximum(score(unit, states), 0) for unit in head.get("units", [])]
    return np.asarray((np.array(hidden).T if hidden else states) @ head["weights"] + head["bias"])


def usual(state: np.ndarray) -> np.ndarray:
    """As `Neighbours::usual`, for every trait."""
    direction = sum(score(it["by_state"], state) * np.array(it["by_traits"]["weights"]) for it in NEIGHBOURS["axes"])
    leans = SHIPPED @ direction
    return np.asarray((leans + (1 - leans.sum()) / len(leans)) @ SHIPPED)


def rows(program: str) -> Iterator[np.ndarray]:
    """For each word, a column a trait: its label, then its signs. Half the traits are asked without the sheet."""
    questions = [PROMPTS["question"].format(fold(trait["en"][0])) for trait in TRAITS.values()]
    for at, row in enumerate(map(json.loads, (FIT / "traits.jsonl").read_text().splitlines())):
        word = table(FIT / f"words/{row['word']}.toml")
        names = [word["names"][lang][0] for lang in LANGS if lang in word["names"]]
        for is_bare, facts in enumerate([word["facts"], ""]):
            half = slice((at + is_bare) % 2, None, 2)
            model = score(YES, states_of([json.dumps([context(names, facts, []), questions[half]])], program))
            like = usual(states_of(requests([title(names) + sheet(facts)]), program)[0])[half]
            yield np.array([values({"traits": row})[half], np.ones_like(model), model, like, np.full_like(model, is_bare)])


def main(program: str) -> None:
    columns = np.concatenate(list(rows(program)), axis=1)
    labels, signs = columns[0, columns[0] != 0], columns[1:, columns[0] != 0]
    weights = regression(signs, labels > 0)
    print(f"{np.sum((weights @ signs > 0) != (labels > 0))} of {len(labels)} are on the wrong side")
    save({"filled": weights})


if __name__ == "__main__":
    main(sys.argv[1])
