"""Fuzzes parsers with atheris: `python -m tests.fuzz.campaign TARGET|all [LIBFUZZER FLAGS]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hanoi_pi", "tomllib", "zipfile"]):
    from tests.fuzz import targets


def fuzz(name, flags):
    """Ends the process."""
    target = getattr(targets, name)
    corpus = Path(tempfile.gettempdir(), f"hanoi-pi-corpus-{name}")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(targets.SEEDS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *flags], target)
    atheris.Fuzz()


if __name__ == "__main__":
    name, *flags = sys.argv[1:]
    if name != "all":
        fuzz(name, flags)
    for target in targets.SEEDS:
        subprocess.run([sys.executable, "-m", __spec__.name, target.__name__, *flags], check=True)
