"""Which copy of the hot functions runs on this processor."""

cdef extern from "machine/portable.h":
    bint has_vectors()

PATHS = ("vectors", "portable") if has_vectors() else ("portable",)
use_vectors = has_vectors()


def choose_path(str path):
    """Make the whole core use one of PATHS. They give the same numbers; this is for the tests."""
    global use_vectors
    use_vectors = PATHS[PATHS.index(path)] == "vectors"
