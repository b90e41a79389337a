"""A training run's progress, kept in one file so that a kill loses only the last half minute."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self, TypedDict

import numpy as np

from dsai import convert
from dsai.engines.weights import ARCHITECTURE, ARCHITECTURES, FIRST_ARCHITECTURE
from dsai.errors import InputError, NewerError
from dsai.files import shown, write_atomically
from dsai.training.model import Floats, Model, widened

FORMAT = 2


class CurvePoint(TypedDict):
    net: str
    games: int
    greedy: float
    book: float


@dataclass
class _Notes:
    plan: dict[str, Any]
    games: dict[str, int]
    curve: list[CurvePoint]
    architecture: str = FIRST_ARCHITECTURE


@dataclass
class Checkpoint:
    plan: dict[str, Any]  # what was asked for; only the same request resumes
    models: dict[str, Model] = field(default_factory=dict)
    games: dict[str, int] = field(default_factory=dict)  # played so far, for each net
    curve: list[CurvePoint] = field(default_factory=list)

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
                notes = convert.load(_Notes, str(file["notes"]), FORMAT, f"the checkpoint {shown(path)}")
                models = {name: _read_model(file, name, notes.architecture) for name in notes.games}
        except NewerError:
            raise
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
            raise InputError(
                f"the checkpoint {shown(path)} is damaged: "
                f"to start afresh, move it and the weights in {shown(path.with_suffix(''))}"
            ) from None
        notes.plan.pop("nodes", None)  # a run that learned from search goes on without it
        return cls(notes.plan, models, notes.games, notes.curve)


def _read_model(file: Mapping[str, Floats], name: str, architecture: str) -> Model:
    arrays = {part.name: file[f"{name}.{part.name}"] for part in fields(Model)}
    for key in ("values", "mean", "square"):
        arrays[key] = widened(arrays[key], *ARCHITECTURES[architecture])
    model = Model.from_arrays(arrays)
    model.wake(0)
    return model
