"""The states of the embedded answerer's model, from the program that `cargo build --release --example states` makes."""

import json
import subprocess
import tempfile
from hashlib import sha256
from pathlib import Path

import numpy as np

MODEL = "HuggingFaceTB/SmolLM3-3B"
# Of 36. A head on this layer's state does as well as one on any later layer, and better than the model's own yes and no.
LAYERS = 22


def kept_at(request: str) -> Path:
    """States are kept in the temporary folder, so that only new examples cost time and a run can be resumed."""
    return Path(tempfile.gettempdir()) / f"dohyo-states-{sha256(f'{MODEL}{LAYERS}{request}'.encode()).hexdigest()[:16]}.npy"


def states_of(requests: list[str], program: str) -> np.ndarray:
    with subprocess.Popen([program, MODEL, str(LAYERS)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as model:
        assert model.stdin and model.stdout
        for request in requests:
            if not kept_at(request).exists():
                print(request, file=model.stdin, flush=True)
                np.save(kept_at(request), np.array(json.loads(model.stdout.readline()), np.float32))
    return np.concatenate([np.load(kept_at(request)) for request in requests], dtype=np.float64)
