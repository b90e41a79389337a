"""Fills in the templates, which escape all that they are given."""

import secrets
from base64 import b64encode
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

_STATIC = files("dsai") / "web" / "static"  # table.js and the styles are the game's own
_TABLE_MODULES = "table", "art", "dom", "frames", "layout", "named", "shapes", "words"
_templates = Environment(
    loader=PackageLoader("dsai.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template: str, **data: object) -> str:
    own = {"nonce": secrets.token_hex(16), "modules": _modules, "style": _style}
    return _templates.get_template(template).render(data | own)


@cache
def _modules() -> dict[str, str]:
    """An import map that holds table.js and all that it imports."""
    modules = {}
    for name in (f"{stem}.js" for stem in _TABLE_MODULES):
        source = (_STATIC / "js" / name).read_text("utf-8")
        bare = source.replace(' from "./', ' from "')  # a module with no address has no folder either
        modules[name] = f"data:text/javascript;base64,{b64encode(bare.encode()).decode()}"
    return modules


@cache
def _style(*names: str) -> str:
    return "".join((_STATIC / "css" / name).read_text("utf-8") for name in names)
