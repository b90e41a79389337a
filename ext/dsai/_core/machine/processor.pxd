# Choosing instructions at run time. A hot function has its body inline, and a copy made for AVX2.

cdef extern from "machine/portable.h" nogil:
    void prefetch "dsai_prefetch" (const void* address)
    # The return type of such a copy, as Cython has no other way to mark one. It must be void: Cython
    # would give the mark to the variable for the result too, which clang refuses.
    ctypedef void ForAvx2 "DSAI_AVX2 void"

cdef bint use_avx2
