"""Fits `translated` in content/twenty/weights.json: how a question's translation weighs against all the other evidence.
Needs numpy and scipy. The arguments are files that `dohyo twenty eval --rows` wrote. Run it after `fit_weights.py`.
"""

import json
import sys

import numpy as np
from fit_weights import WEIGHTS, evidence, log_odds, regression, save


def main(paths: list[str]) -> None:
    rows, fitted = evidence(paths), json.loads(WEIGHTS.read_text())
    odds = log_odds(rows, np.array(fitted["meant"] + fitted["yes"]))
    kept = ~np.isnan(rows["translated"]) & (rows["step"] != 2)
    signs = np.array([np.ones_like(odds), odds, rows["translated"]])
    save({"translated": regression(signs[:, kept], rows["step"][kept] > 2)})


if __name__ == "__main__":
    main(sys.argv[1:])
