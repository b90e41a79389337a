# Deals: what lies in the unknown places. The referee holds the real one, and search samples others.

from libc.stdint cimport uint8_t

from dsai._cards cimport Cards, lowest
from dsai._random cimport Random, any_card, below
from dsai._rules cimport reveal
from dsai._state cimport COLUMNS, MAX_HIDDEN, MAX_PLAYERS, MAX_TALON, Layout, State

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


cdef inline void determinize(const State* s, Deal* deal, Random* random) noexcept nogil:
    """Sample uniformly among the deals that fit a position."""
    cdef uint8_t cards[52]
    cdef const Layout* layout
    cdef Cards unseen
    cdef int deck, column, place, n, swap
    for deck in range(s.rules.decks):
        layout = &s.layouts[deck]
        unseen = layout.unseen
        n = 0
        while unseen:  # Fisher-Yates, inside out
            swap = below(random, n + 1)
            cards[n] = lowest(unseen)
            cards[n], cards[swap] = cards[swap], cards[n]
            n += 1
            unseen &= unseen - 1
        for column in range(COLUMNS):
            for place in range(layout.hidden[column]):
                n -= 1
                deal.decks[deck].down[column][place] = cards[n]
        for place in range(n):
            deal.decks[deck].stock[MAX_TALON - 1 - place] = cards[place]
