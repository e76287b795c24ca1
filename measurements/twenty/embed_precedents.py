"""Writes content/twenty/precedents.vectors, by which the embedded answerer finds the precedents nearest to a question.

Needs numpy, and takes about 45 minutes on two cores:

    cargo build --release --example states
    python measurements/twenty/embed_precedents.py target/release/examples/states
"""

import json
import sys
from hashlib import sha256

import numpy as np
from states import states_of

from examples import CONTENT, PROMPTS, fold

WIDTH = 128
# Each principal component is divided by this power of its variance, so that the first few do not decide alone.
WHITENING = 0.1
BATCH = 50


def questions() -> list[str]:
    lines = [line for line in (CONTENT / "precedents.txt").read_text().splitlines() if not line.startswith("#")]
    return [question for line in lines for question in line.split(" | ")[:-1]]


def requests(texts: list[str]) -> list[str]:
    endings = [PROMPTS["sort"].format(fold(text)) for text in texts]
    return [json.dumps([[PROMPTS["sorts"]], endings[at : at + BATCH]]) for at in range(0, len(endings), BATCH)]


def main(program: str) -> None:
    """The file has the questions' fingerprint, each dimension's bias and weights as floats, and each question's vector."""
    texts = questions()
    states = states_of(requests(texts), program)
    variances, axes = np.linalg.eigh(np.corrcoef(states.T))
    weights = (axes / variances**WHITENING)[:, -WIDTH:] / states.std(0)[:, None]
    biases = -states.mean(0) @ weights
    vectors = states @ weights + biases
    vectors *= 127 / np.linalg.norm(vectors, axis=1, keepdims=True)
    fingerprint = sha256("".join(texts).encode()).hexdigest()[:32].encode()
    projection = np.vstack([biases, weights]).T.astype("<f4").tobytes()
    (CONTENT / "precedents.vectors").write_bytes(fingerprint + projection + vectors.round().astype("i1").tobytes())


if __name__ == "__main__":
    main(sys.argv[1])
