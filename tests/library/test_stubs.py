import shutil
import subprocess
import sys
from pathlib import Path

from extras import need

import dsai

PACKAGE = Path(dsai.__file__).parent


def modules(*suffixes):
    files = (path for path in PACKAGE.glob("_core/*/*") if path.suffix in suffixes)
    return {f"dsai._core.{path.parent.name}.{path.name.split('.')[0]}" for path in files}


def test_the_stubs_match_the_compiled_modules(tmp_path):
    need("mypy")
    assert (PACKAGE / "py.typed").exists()
    compiled, stubbed = modules(".so", ".pyd"), modules(".pyi")
    # mypy itself sees to it that what Python imports has a stub.
    assert "dsai._core.rules.board" in stubbed <= compiled

    # The stubs alone, or mypy would first check the whole package and all that it imports.
    shutil.copytree(PACKAGE / "_core", tmp_path / "stubs/dsai/_core", ignore=shutil.ignore_patterns("*.so"))
    (tmp_path / "stubs" / "dsai" / "__init__.pyi").touch()
    (tmp_path / "mypy.ini").write_text("[mypy]\nmypy_path = stubs\n")
    (tmp_path / "allowed").write_text(r".*\.__(test|pyx_\w+)__")  # Cython's own names
    options = ["--mypy-config-file=mypy.ini", "--allowlist=allowed", "--concise", "--ignore-disjoint-bases"]
    command = [sys.executable, "-m", "mypy.stubtest", *options, *stubbed]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
