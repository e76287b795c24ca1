"""Fits content/twenty/readout.json: the prompts that the embedded answerer's model reads, and the heads that turn its
state into scores. The head for yes is a network with one hidden layer, and the others are ridge regressions.

Needs numpy, and takes up to an hour on two cores:

    cargo build --release --example states
    python measurements/twenty/fit_readout.py target/release/examples/states
"""

import json
import sys

import numpy as np
from states import LAYERS, MODEL, states_of

from examples import CONTENT, MEASURES, PROMPTS, REFUSALS, Table, batches

RIDGE = 1.0
UNITS, EPOCHS, BATCH, DROPOUT, RATE, DECAY = 64, 24, 128, 0.5, 6e-4, 1.5
# The network's score is the log-odds of yes over this, so that it runs from about -1 to 1 as the others do.
LOG_ODDS = 4


def linear(weights: np.ndarray, bias: float, states: np.ndarray) -> Table:
    """The function of a raw state that these weights are of a standardised one."""
    rounded = [float(f"{weight:.3g}") for weight in weights / states.std(0)]
    return {"bias": round(float(bias - states.mean(0) @ rounded), 5), "weights": rounded}


def standardised(states: np.ndarray) -> np.ndarray:
    return np.asarray((states - states.mean(0)) / states.std(0))


def ridge(states: np.ndarray, targets: np.ndarray, penalty: float = RIDGE) -> Table:
    inputs, width = standardised(states), states.shape[1]
    weights = np.linalg.solve(inputs.T @ inputs + penalty * width * np.eye(width), inputs.T @ (targets - targets.mean()))
    return linear(weights, targets.mean(), states)


def network(states: np.ndarray, targets: np.ndarray) -> Table:
    """Rectified units, trained on cross-entropy with AdamW and dropout of the inputs."""
    draw, inputs, width = np.random.default_rng(0), standardised(states), states.shape[1]
    parts = [draw.normal(0, 0.3 / width**0.5, (width, UNITS)), np.zeros(UNITS), draw.normal(0, 0.1, UNITS), np.zeros(1)]
    weights, biases, outputs, bias = parts
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    order = np.concatenate([draw.permutation(len(inputs)) for _ in range(EPOCHS)])
    steps = np.array_split(order, len(order) // BATCH)
    for step, rows in enumerate(steps, 1):
        given = inputs[rows] * (draw.random((len(rows), width)) > DROPOUT) / (1 - DROPOUT)
        units = np.maximum(given @ weights + biases, 0)
        errors = (np.tanh(units @ outputs + bias) - targets[rows]) / len(rows)
        back = np.outer(errors, outputs) * (units > 0)
        slopes = [given.T @ back, back.sum(0), units.T @ errors, errors.sum(keepdims=True)]
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= RATE * (1 - step / len(steps)) * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * part)
    # tanh takes half the log-odds.
    output = {"bias": round(2 * bias[0] / LOG_ODDS, 5), "weights": (2 * outputs / LOG_ODDS).round(5).tolist()}
    return output | {"units": [linear(column, own, states) for column, own in zip(weights.T, biases, strict=True)]}


def main(program: str) -> None:
    made = list(batches())
    states = states_of([json.dumps([context, [text for text, _ in examples]]) for context, examples in made], program)
    targets = [target for _, examples in made for _, target in examples]
    heads = {}
    for name in ["yes", "neither", *REFUSALS, "same", *MEASURES]:
        rows = [at for at, target in enumerate(targets) if name in target]
        heads[name] = (network if name == "yes" else ridge)(states[rows], np.array([targets[at][name] for at in rows]))
        print(f"{name}: {len(rows)} examples")
    readout = {"format": 1, "model": MODEL, "layers": LAYERS, "prompts": PROMPTS, "heads": heads}
    (CONTENT / "readout.json").write_text(json.dumps(readout, ensure_ascii=False, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
