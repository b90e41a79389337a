# SplitMix64. Numbered deals depend on it, so it never changes.

from libc.stdint cimport uint64_t

from dsai._core.rules.cards cimport Cards, count, nth

ctypedef uint64_t Random  # the whole state of a generator; any value is a good seed


cdef inline uint64_t mix(uint64_t z) noexcept nogil:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    return z ^ z >> 31


cdef inline uint64_t next_random(Random* random) noexcept nogil:
    random[0] += 0x9E3779B97F4A7C15ULL
    return mix(random[0])


cdef inline int below(Random* random, int limit) noexcept nogil:
    """0 to limit - 1. A multiplication in place of a division: the bias is under limit / 2^32."""
    return <int>((next_random(random) >> 32) * <uint64_t>limit >> 32)


cdef inline float fraction(Random* random) noexcept nogil:
    return <float>(next_random(random) >> 40) / <float>16777216


cdef inline int any_card(Random* random, Cards cards) noexcept nogil:
    return nth(cards, below(random, count(cards)))
