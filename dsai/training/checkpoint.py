"""A training run's progress, kept in one file so that a kill loses only the last half minute."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from dsai.engines.weights import ARCHITECTURE, ARCHITECTURES, FIRST_ARCHITECTURE
from dsai.errors import InputError
from dsai.files import shown, write_atomically
from dsai.training.model import Floats, Model, widened

FORMAT = 2


@dataclass
class Checkpoint:
    plan: dict[str, Any]  # what was asked for; only the same request resumes
    models: dict[str, Model] = field(default_factory=dict)
    games: dict[str, int] = field(default_factory=dict)  # played so far, for each net
    curve: list[dict[str, Any]] = field(default_factory=list)

    def save(self, path: Path) -> None:
        notes: dict[str, Any] = {"format": FORMAT, "architecture": ARCHITECTURE}
        notes |= {"plan": self.plan, "games": self.games, "curve": self.curve}
        arrays: dict[str, Any] = {
            f"{name}.{key}": array
            for name, model in self.models.items()
            for key, array in model.arrays().items()
        }
        content = io.BytesIO()
        np.savez(content, notes=json.dumps(notes), **arrays)
        write_atomically(path, content.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        """Raises InputError."""
        try:
            with np.load(path) as file:
                notes = json.loads(str(file["notes"]))
                if notes["format"] in (1, FORMAT):
                    architecture = notes.get("architecture", FIRST_ARCHITECTURE)
                    models = {name: _read_model(file, name, architecture) for name in notes["games"]}
                    return cls(notes["plan"], models, notes["games"], notes["curve"])
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            pass
        raise InputError(
            f"the checkpoint {shown(path)} is damaged or from a newer dsai: "
            f"to start afresh, move it and the weights in {shown(path.with_suffix(''))}"
        )


def _read_model(file: Mapping[str, Floats], name: str, architecture: str) -> Model:
    arrays = {part.name: file[f"{name}.{part.name}"] for part in fields(Model)}
    for key in ("values", "mean", "square"):
        arrays[key] = widened(arrays[key], *ARCHITECTURES[architecture])
    model = Model.from_arrays(arrays)
    model.wake(0)
    return model
