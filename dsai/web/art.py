"""Gives the page the art of dsai/game/art.py: `python -m dsai.web.art`. A test says when that is due."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dsai.game import art

_STATIC = Path(__file__).with_name("static")
_NOTE = "written by `python -m dsai.web.art`, from dsai/game/art.py."


def generated() -> dict[Path, str]:
    """Each file as it should be."""
    styles, mark = _STATIC / "css/cards.css", f"/* What follows is {_NOTE} */\n"
    own = styles.read_text("utf-8").partition(mark)[0]
    return {_STATIC / "js/shapes.js": _shapes(), styles: f"{own}{mark}\n{_paints()}"}


def _shapes() -> str:
    seats = range(1, len(art.SEAT_COLOURS) + 1)
    tables: dict[str, Mapping[Any, object]] = {
        "SUITS": art.SUIT_SHAPES,
        "FACES": {rank: art.face(rank, small=False) for rank in art.RANK_STROKES},
        "SMALL_FACES": {rank: art.face(rank, small=True) for rank in art.RANK_STROKES},
        "BACKS": {seat: art.back(seat) for seat in seats},
        "EMBLEMS": {seat: art.emblem(seat) for seat in seats},
    }
    lines = [f"// This file is {_NOTE}"]
    for name, table in tables.items():
        rows = (f'  "{key}": {json.dumps(value)},' for key, value in table.items())
        lines += ["", "// prettier-ignore", f"export const {name} = {{", *rows, "};"]
    return "\n".join(lines) + "\n"


def _paints() -> str:
    def variables(colours: Mapping[str, str]) -> dict[str, str]:
        return {f"--{name}": colour for name, colour in colours.items()}

    rules = {f".seat-{n},\n.graph .pen-{n}": variables(each) for n, each in enumerate(art.SEAT_COLOURS, 1)}
    rules |= {
        ",\n".join(f".suit-{s}" for s in suits): variables(each) for suits, each in art.SUIT_COLOURS.items()
    }
    rules |= {".face,\n.back": {"background": art.PAPER}} | art.PAINTS
    return "".join(
        f"{selector} {{\n" + "".join(f"  {key}: {value};\n" for key, value in values.items()) + "}\n"
        for selector, values in rules.items()
    )


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8", newline="\n")
