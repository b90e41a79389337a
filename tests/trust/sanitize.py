"""`make sanitize`: the tests and fuzzers on a core built with the address and undefined-behaviour sanitizers.

It works on a copy in build/sanitize, so the checkout's own build stays as it is.
Arguments go to pytest, and leave out the longer run of the fuzzers. It needs Linux and GCC.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build" / "sanitize"
REPORTS = COPY / "reports"
FLAGS = "-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
FUZZERS = ["tests/fuzz/fuzzers.py", "--seconds", "60"]
# GNU Backgammon hangs when it inherits the sanitizer's library.
TESTS = ["--deselect=tests/bench/test_bench.py::test_gnubg_is_measured"]
LEFT_OUT = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "*.so", "__pycache__", "node_modules")


def runtime(name):
    path = subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
    if not os.path.isabs(path):
        raise SystemExit(f"GCC's {name} is not installed")
    return path


def build():
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=LEFT_OUT)
    REPORTS.mkdir()
    settings = os.environ | {"CC": "gcc", "CFLAGS": FLAGS, "LDFLAGS": FLAGS}
    subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "-i"], cwd=COPY, env=settings, check=True)


def sanitized_settings():
    # Reports go to files: a test may expect a child process to die, and would hide why it did.
    log = f'log_path="{REPORTS / "report"}"'
    return os.environ | {
        # The C++ library must be there from the start for OpenSpiel's exceptions to work.
        "LD_PRELOAD": f"{runtime('libasan.so')} {runtime('libstdc++.so')}",
        # Python frees little at exit, so leaks are left to the soak.
        "ASAN_OPTIONS": f"detect_leaks=0:handle_abort=1:allocator_may_return_null=1:{log}",
        # GCC's UBSan writes only to standard error, so it aborts, and ASan files a report of that.
        "UBSAN_OPTIONS": f"print_stacktrace=1:abort_on_error=1:{log}",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(COPY),
    }


def main():
    if sys.platform != "linux" or not shutil.which("gcc"):
        raise SystemExit("the sanitizers need Linux and GCC")
    settings = sanitized_settings()
    build()
    where = [sys.executable, "-c", "import dsai._core.rules.board; print(dsai._core.rules.board.__file__)"]
    core = Path(subprocess.check_output(where, cwd=REPORTS, env=settings, text=True).strip())
    if not core.is_relative_to(COPY) or b"__asan_init" not in core.read_bytes():
        raise SystemExit(f"the tests would run on {core}, which is not the sanitized core")
    checks = [["-m", "pytest", "--capture=sys", *TESTS, *sys.argv[1:]]] + ([] if sys.argv[1:] else [FUZZERS])
    failed = sum(subprocess.call([sys.executable, *check], cwd=COPY, env=settings) != 0 for check in checks)
    reports = sorted(REPORTS.iterdir())
    for report in reports:
        print(report.read_text(errors="replace"), file=sys.stderr)
    if failed or reports:
        raise SystemExit(f"{failed} of the runs failed, and the sanitizers wrote {len(reports)} reports")
    print("The sanitizers found nothing.")


if __name__ == "__main__":
    main()
