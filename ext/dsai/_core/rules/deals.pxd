# Deals: what lies in the unknown places. The referee holds the real one, and search samples others.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from dsai._core.rules.cards cimport Cards, count, lowest
from dsai._core.rules.moves cimport reveal
from dsai._core.rules.random cimport Random, any_card, below, mix
from dsai._core.rules.state cimport COLUMNS, MAX_HIDDEN, MAX_PLAYERS, MAX_TALON, Layout, State

cdef struct Deck:
    uint8_t down[COLUMNS][MAX_HIDDEN + 1]  # each column from the bottom
    uint8_t stock[MAX_TALON]  # in the order of turning; the last `Layout.unknown` are still to come

cdef struct Deal:
    Deck decks[MAX_PLAYERS]


cdef inline int due_card(const State* s, const Deal* deal) noexcept nogil:
    cdef const Layout* layout = &s.layouts[s.due_deck]
    cdef int column = lowest(s.due) - MAX_TALON
    if column < 0:
        return deal.decks[s.due_deck].stock[MAX_TALON - layout.unknown]
    return deal.decks[s.due_deck].down[column][layout.hidden[column] - 1]


cdef inline void reveal_from(State* s, const Deal* deal) noexcept nogil:
    while s.due:
        reveal(s, due_card(s, deal))


cdef inline void reveal_at_random(State* s, Random* random) noexcept nogil:
    """The same as a fresh determinization, but it deals only the cards that are looked at."""
    while s.due:
        reveal(s, any_card(random, s.layouts[s.due_deck].unseen))


cdef inline void determinize(const State* s, Deal* deal, Random seed, int number) noexcept nogil:
    """One of a series of deals, each uniform among those that fit a position.

    The series is spread evenly: one shuffle serves as many deals as it has cards, moved on by one place
    each time. So every card comes to every place before any comes twice.
    """
    cdef uint8_t cards[2 * 52]
    cdef const Layout* layout
    cdef Cards unseen
    cdef Random random
    cdef int deck, column, place, n, size, swap
    for deck in range(s.rules.decks):
        layout = &s.layouts[deck]
        unseen, size = layout.unseen, count(layout.unseen)
        if not size:
            continue
        random = mix(seed + deck + MAX_PLAYERS * <Random>(number // size))
        for n in range(size):  # Fisher-Yates, inside out
            swap = below(&random, n + 1)
            cards[n] = lowest(unseen)
            cards[n], cards[swap] = cards[swap], cards[n]
            unseen &= unseen - 1
        memcpy(cards + size, cards, size)
        n = number % size
        for column in range(COLUMNS):
            for place in range(layout.hidden[column]):
                deal.decks[deck].down[column][place] = cards[n]
                n += 1
        memcpy(deal.decks[deck].stock + MAX_TALON - layout.unknown, cards + n, layout.unknown)
