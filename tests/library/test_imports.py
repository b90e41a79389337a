"""Imports point one way, and nothing heavy is loaded before it is needed."""

import ast
import subprocess
import sys
from pathlib import Path

import dsai

PACKAGE = Path(dsai.__file__).parent
# A part may import from the rows below its own.
LAYERS = [
    ["__init__", "__main__"],
    ["cli"],
    ["bench"],
    ["web", "terminal", "interop"],
    ["store"],
    ["session"],
    ["coach", "training"],
    ["arena"],
    ["engines"],
    ["game", "pages"],
    ["files"],
    ["arguments"],
    ["convert"],
    ["core", "errors", "mean", "text", "version"],
    ["_core"],
]
DEPTHS = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
SOURCES = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}


def imports(path):
    """The package's modules that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, *rest = (prefix + alias.name).split(".")
                if top == "dsai":
                    yield rest or ["__init__"]


def depth(part):
    return DEPTHS.get(part, 0)  # any other name is the top level's


def test_every_part_has_a_layer():
    assert {module.split(".")[0] for module in SOURCES} <= set(DEPTHS)


def test_imports_point_down():
    upward = [
        f"{module} imports {'.'.join(target)}"
        for module, path in SOURCES.items()
        for target in imports(path)
        if target[0] != (part := module.split(".")[0]) and depth(target[0]) <= depth(part)
    ]
    assert not upward


def test_the_command_line_starts_without_heavy_packages():
    script = "import sys, dsai.cli\ntry: dsai.cli.main(['--help'])\nfinally: print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    assert "dsai.cli.bench" in loaded
    assert not {"numpy", "starlette", "cattrs", "rich", "tqdm", "uvicorn"} & set(loaded)


def test_the_core_has_one_door():
    users = {name for name, path in SOURCES.items() for target in imports(path) if target[0] == "_core"}
    assert users == {"core.__init__", "core.learning"}
