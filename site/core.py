"""Compiles the Cython core to WebAssembly modules that Pyodide can import."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

SOURCES = Path("ext/dsai/_core")
# As in setup.py there is no fused multiply-add, so that a seeded search plays the native build's moves.
COMPILE = ["-O3", "-msimd128", "-fno-math-errno", "-ffp-contract=off", "-fPIC", "-DNDEBUG"]
PYODIDE_ABI = ["-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"]
# A higher level runs wasm-opt, and conda-forge's is too old for this Emscripten.
LINK = ["-O1", "-sSIDE_MODULE=2", "-sWASM_BIGINT", "-Wno-version-check"]
_WORD_SIZED = r"(SIZEOF_(?:LONG|PTHREAD_T|SIZE_T|UINTPTR_T|VOID_P)|ALIGNOF_(?:LONG|SIZE_T)) 8"
_NATIVE_ONLY = r"#define (HAVE_GCC_ASM_\w+|HAVE_\w*UINT128_T|PY_HAVE_PERF_TRAMPOLINE) 1"


def compiled_modules(work: Path) -> dict[str, bytes]:
    """By their paths in the package. Those whose sources are unchanged come from `work`."""
    subprocess.run([sys.executable, "setup.py", "--version"], check=True, stdout=subprocess.DEVNULL)  # Cython
    include = _python_headers(work / "include")
    sources = [source for source in sorted(SOURCES.glob("*/*.pyx")) if source.parent.name != "learning"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        modules = pool.map(lambda source: _compiled(source, include, work / "core"), sources)
    names = [source.relative_to("ext").with_suffix(".so").as_posix() for source in sources]
    return dict(zip(names, modules, strict=True))


def _python_headers(folder: Path) -> Path:
    """This Python's own, made to describe a 32-bit machine with no assembly language."""
    shutil.copytree(sysconfig.get_path("include"), folder, dirs_exist_ok=True)
    config = folder / "pyconfig.h"
    config.write_text(re.sub(_NATIVE_ONLY, "", re.sub(_WORD_SIZED, r"\1 4", config.read_text())))
    return folder


def _compiled(source: Path, include: Path, folder: Path) -> bytes:
    code = Path("build") / source.with_suffix(".c")
    inputs = [code, Path(__file__), *sorted(SOURCES.rglob("*.h"))]
    mark = sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:12]
    module = folder / f"{source.stem}-{mark}.wasm"
    if not module.exists():
        print(f"Compiling {source} to WebAssembly.", flush=True)
        folder.mkdir(exist_ok=True)
        unlinked, draft = folder / f"{source.stem}.o", folder / f"{source.stem}.wasm"
        places = [f"-I{place}" for place in (include, SOURCES, source.parent)]
        _emcc(*COMPILE, *places, "-c", code, "-o", unlinked)
        _emcc(*LINK, f"-sEXPORTED_FUNCTIONS=_PyInit_{source.stem}", unlinked, "-o", draft)
        draft.rename(module)
    return module.read_bytes()


def _emcc(*arguments: str | Path) -> None:
    subprocess.run(["emcc", *PYODIDE_ABI, *arguments], check=True)
