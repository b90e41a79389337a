"""Builds the Cython core. Everything else is in pyproject.toml."""

import os
import platform
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCES = Path("ext/dsai/_core")
HEADERS = [path.as_posix() for path in sorted(SOURCES.rglob("*")) if path.suffix in (".pxd", ".h")]
# No -march flag: vector code is chosen at run time, so that a wheel runs on any processor.
# No fused multiply-add either, so that a seeded search plays the same moves on all of them.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0", "-fno-math-errno", "-ffp-contract=off"]
if sys.platform == "linux":
    # The rules are small inline functions, and a tenth faster if GCC takes that seriously.
    FLAGS.append("--param=max-inline-insns-single=1000")
    if platform.machine() == "x86_64":
        # This adds no instructions. With its generic tuning GCC copies structs by slow string moves.
        # That tuning alone would keep loops to 128 bits, also in the copies for wider vectors.
        FLAGS += ["-mtune=znver1", "-mprefer-vector-width=512"]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
}

extensions = [
    Extension(
        f"dsai._core.{source.parent.name}.{source.stem}",
        [source.as_posix()],
        depends=HEADERS,
        include_dirs=[SOURCES.as_posix()],
        extra_compile_args=FLAGS,
    )
    for source in sorted(SOURCES.glob("*/*.pyx"))
]
setup(
    ext_modules=cythonize(
        extensions, include_path=["ext"], build_dir="build", compiler_directives=DIRECTIVES
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
