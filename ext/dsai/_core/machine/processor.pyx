"""Which copy of the hot functions runs on this processor."""

cdef extern from "machine/portable.h":
    bint has_avx2()

PATHS = ("avx2", "portable") if has_avx2() else ("portable",)
use_avx2 = has_avx2()


def choose_path(str path):
    """Make the whole core use one of PATHS. They give the same numbers; this is for the tests."""
    global use_avx2
    use_avx2 = PATHS[PATHS.index(path)] == "avx2"
