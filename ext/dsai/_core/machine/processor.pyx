"""Which copy of the hot functions runs on this processor."""

cdef extern from "machine/portable.h":
    bint has_vectors()
    bint has_wide_vectors()

_BY_NAME = {"wide": WIDE, "vectors": VECTORS, "portable": PORTABLE}
chosen_path = WIDE if has_wide_vectors() else VECTORS if has_vectors() else PORTABLE
PATHS = tuple([name for name, path in _BY_NAME.items() if path <= chosen_path])


def choose_path(str path):
    """Make the whole core use one of PATHS. They give the same numbers; this is for the tests."""
    global chosen_path
    if path not in PATHS:
        raise ValueError("this processor has no such path")
    chosen_path = _BY_NAME[path]
