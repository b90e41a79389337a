# Choosing instructions at run time. A hot function has its body inline, and a copy made for vectors.

cdef extern from "machine/portable.h" nogil:
    void prefetch "dsai_prefetch" (const void* address)
    void prefer_huge_pages "dsai_prefer_huge_pages" (void* memory, size_t size)  # for 2 MB or more
    # The return type of such a copy, as Cython has no other way to mark one. It must be void: Cython
    # would give the mark to the variable for the result too, which clang refuses.
    ctypedef void ForVectors "DSAI_VECTORS void"
    ctypedef void ForWideVectors "DSAI_WIDE void"

cdef enum Path:
    PORTABLE
    VECTORS
    WIDE

cdef Path chosen_path
