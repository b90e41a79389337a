# Cards and sets of cards.
#
# A card is 4 * rank + suit, with ranks from 0 (ace) and suits in the order C, D, H, S. A set of cards
# has one bit for each, so the lowest bit of a run is its last card and the highest is its first.

from libc.stdint cimport uint64_t

ctypedef uint64_t Cards

cdef extern from "machine/portable.h" nogil:
    int lowest "dsai_lowest" (uint64_t bits)  # undefined for no bits, as is `highest`
    int highest "dsai_highest" (uint64_t bits)
    int count "dsai_count" (uint64_t bits)

cdef extern from *:
    const Cards DECK "0xFFFFFFFFFFFFFULL"
    const Cards CLUBS "0x1111111111111ULL"
    const Cards ACES "0xFULL"
    const Cards KINGS "0xF000000000000ULL"

cdef enum:
    UNKNOWN = 52
    FIRST_KING = 48


cdef inline Cards bit(int card) noexcept nogil:
    return (<Cards>1) << card


cdef inline bint has(Cards cards, int card) noexcept nogil:
    return cards >> card & 1


cdef inline int nth(Cards cards, int n) noexcept nogil:
    """Counting from 0 at the lowest. The first steps, which are the usual ones, take no branch."""
    cdef int _
    cards &= cards - (n > 0)
    cards &= cards - (n > 1)
    for _ in range(n - 2):
        cards &= cards - 1
    return lowest(cards)


cdef inline int twin(int card) noexcept nogil:
    """The other card of this rank and colour."""
    return card ^ 3


cdef inline Cards twins(Cards cards) noexcept nogil:
    return ((cards & CLUBS) << 3 | cards >> 3 & CLUBS) | ((cards & CLUBS << 1) << 1 | cards >> 1 & CLUBS << 1)


cdef inline Cards other_colour(Cards cards) noexcept nogil:
    cdef Cards black = (cards | cards >> 3) & CLUBS
    cdef Cards red = (cards >> 1 | cards >> 2) & CLUBS
    return black * 6 | red * 9


cdef inline Cards children(Cards cards) noexcept nogil:
    """The cards that can lie on one of these in a column."""
    return other_colour(cards >> 4)


cdef inline Cards children_of_pairs(Cards cards) noexcept nogil:
    """The cards that can lie on two of these."""
    cdef Cards black = (cards >> 4 & cards >> 7) & CLUBS
    cdef Cards red = (cards >> 5 & cards >> 6) & CLUBS
    return black * 6 | red * 9


cdef inline Cards parents_of(int card) noexcept nogil:
    """The same as `parents` for one card, but sooner. Each digit has the suits that fit one suit."""
    return <Cards>(0x6996 >> 4 * (card & 3) & 15) << (card | 3) + 1 & DECK


cdef inline Cards parents(Cards cards) noexcept nogil:
    """The cards that one of these can lie on in a column."""
    return other_colour(cards << 4)
