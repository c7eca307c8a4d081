"""Fuzzes one parser with atheris: `python -m tests.fuzz.campaign TARGET [LIBFUZZER FLAGS]`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hanoi_pi", "tomllib"]):
    from tests.fuzz import targets

if __name__ == "__main__":
    target = getattr(targets, sys.argv[1])
    corpus = Path(tempfile.gettempdir(), f"hanoi-pi-corpus-{sys.argv[1]}")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(targets.SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *sys.argv[2:]], target)
    atheris.Fuzz()
