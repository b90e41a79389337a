"""A training run's progress, kept in one file so that a kill loses only the last half minute."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from dsai import _learning
from dsai.errors import InputError
from dsai.files import shown, write_atomically
from dsai.training.model import Model

FORMAT = 1
_ARRAYS = ("values", "mean", "square")


@dataclass
class Checkpoint:
    plan: dict[str, int]  # what was asked for; only the same request resumes
    models: dict[str, Model] = field(default_factory=dict)
    games: dict[str, int] = field(default_factory=dict)  # played so far, for each net
    curve: list[dict[str, Any]] = field(default_factory=list)

    def save(self, path: Path) -> None:
        notes = {"format": FORMAT, "plan": self.plan, "games": self.games, "curve": self.curve}
        arrays = {
            f"{name}.{key}": getattr(model, key) for name, model in self.models.items() for key in _ARRAYS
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
                if notes["format"] == FORMAT:
                    models = {
                        name: Model(*(file[f"{name}.{key}"] for key in _ARRAYS)) for name in notes["games"]
                    }
                    if all(_is_whole(model) for model in models.values()):
                        return cls(notes["plan"], models, notes["games"], notes["curve"])
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            pass
        raise InputError(
            f"the checkpoint {shown(path)} is damaged or from a newer dsai: move it to start afresh"
        )


def _is_whole(model: Model) -> bool:
    arrays = (getattr(model, key) for key in _ARRAYS)
    return all(
        a.shape == (_learning.PARAMETERS,) and a.dtype == np.float32 and np.isfinite(a).all() for a in arrays
    )
