"""Which copy of the hot functions runs on this processor."""

cdef extern from "machine/portable.h":
    bint has_vectors()
    bint has_wide_vectors()

PATHS = ("wide",) * has_wide_vectors() + ("vectors",) * has_vectors() + ("portable",)
use_vectors, use_wide_vectors = has_vectors(), has_wide_vectors()


def choose_path(str path):
    """Make the whole core use one of PATHS. They give the same numbers; this is for the tests."""
    global use_vectors, use_wide_vectors
    use_vectors, use_wide_vectors = PATHS[PATHS.index(path)] != "portable", path == "wide"
