"""The public surface is what docs/api.md describes."""

import ast
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from extras import need

import dsai

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
EXTRAS = {"openspiel": "pyspiel", "openspiel_mcts": "pyspiel", "pettingzoo": "pettingzoo"}


def examples():
    """An object of each class whose attributes are set when it is made."""
    game = dsai.Game(13)
    return {
        "Game": game,
        "Position": game.position,
        "Record": game.record(),
        "Analysis": dsai.create_engine("best:nodes=100").analyse(game.position),
        "Hint": dsai.hint(game.position, "greedy"),
    }


@pytest.mark.parametrize("part", ["", ".interop.batch", *(f".interop.{name}" for name in EXTRAS)])
def test_the_manual_names_all_that_is_exported(part):
    if package := EXTRAS.get(part.rpartition(".")[2]):
        need(package)
    names = import_module(f"dsai{part}").__all__
    assert not [name for name in names if not re.search(rf"`[^`\n]*\b{name}\b", MANUAL)]


def test_the_parts_of_results_keep_their_names():
    game, objects = dsai.Game(13), examples()
    step = game.play(game.position.legal_moves()[0])
    layout = game.position.layout(1)
    for part, names in [
        (step, "position seat move time turned"),
        (layout, "columns waste stock pass_number"),
        (layout.columns[0], "hidden cards"),
        (objects["Position"].after(dsai.Move("end")).due, "seat column"),
        (objects["Analysis"].candidates[0], "move plan win error margin"),
        (objects["Hint"].moves[0], "move win error margin why"),
    ]:
        assert set(names.split()) <= set(dir(part))


def test_importing_the_package_loads_nothing_else():
    script = "import sys, dsai; print(*sorted(name for name in sys.modules if name.startswith('dsai')))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "dsai",
        "dsai.version",
    ]


def test_type_checkers_see_the_names_that_are_loaded_on_first_use():
    source = ast.parse(Path(dsai.__file__).read_text(encoding="utf-8"))
    (branch,) = (node for node in source.body if isinstance(node, ast.If))
    typed = {
        alias.name: getattr(import_module(line.module), alias.name)
        for line in branch.body
        for alias in line.names
    }
    assert typed == {name: getattr(dsai, name) for name in dsai.__all__}


def test_an_unknown_name_is_an_attribute_error():
    assert set(dsai.__all__) < set(dir(dsai))
    assert not hasattr(dsai, "Board")
