import subprocess
import sys
from pathlib import Path

from extras import need

import dsai

PACKAGE = Path(dsai.__file__).parent


def test_the_stubs_match_the_compiled_modules(tmp_path):
    need("mypy")
    assert (PACKAGE / "py.typed").exists()
    compiled = {path.name.split(".")[0] for path in PACKAGE.glob("_*") if path.suffix in (".so", ".pyd")}
    stubbed = {path.stem for path in PACKAGE.glob("*.pyi")}
    assert "_board" in stubbed <= compiled  # mypy itself sees to it that what Python imports has a stub

    # The stubs alone, or mypy would first check the whole package and all that it imports.
    (tmp_path / "stubs" / "dsai").mkdir(parents=True)
    (tmp_path / "stubs" / "dsai" / "__init__.pyi").touch()
    for stub in PACKAGE.glob("*.pyi"):
        (tmp_path / "stubs" / "dsai" / stub.name).write_bytes(stub.read_bytes())
    (tmp_path / "mypy.ini").write_text("[mypy]\nmypy_path = stubs\n")
    (tmp_path / "allowed").write_text(r".*\.__(test|pyx_\w+)__")  # Cython's own names
    options = ["--mypy-config-file=mypy.ini", "--allowlist=allowed", "--concise", "--ignore-disjoint-bases"]
    command = [sys.executable, "-m", "mypy.stubtest", *options, *(f"dsai.{name}" for name in stubbed)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
