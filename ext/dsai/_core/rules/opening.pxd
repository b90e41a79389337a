# The start of a game: numbered deals, the first position, and who moves first.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from dsai._core.rules.cards cimport ACES, DECK, UNKNOWN, count, has, lowest
from dsai._core.rules.deals cimport Deal, reveal_from
from dsai._core.rules.random cimport Random, next_random
from dsai._core.rules.state cimport (
    BY_COLUMN, BY_CUT, COLUMNS, MAX_PLAYERS, MAX_TALON, TURNS, Layout, Rules, State,
)


cdef inline void shuffle_deal(Deal* deal, uint64_t number, int decks) noexcept nogil:
    """The cards of a numbered deal, as docs/rules.md lays down."""
    cdef Random random = number
    cdef uint8_t cards[52]
    cdef int deck, column, place, swap
    for deck in range(decks):
        for place in range(52):
            cards[place] = place % 13 * 4 + place // 13
        for place in range(51, 0, -1):
            swap = next_random(&random) % <uint64_t>(place + 1)
            cards[place], cards[swap] = cards[swap], cards[place]
        for column in range(COLUMNS):
            for place in range(column + 1):
                deal.decks[deck].down[column][place] = cards[column * (column + 1) // 2 + place]
        for place in range(MAX_TALON):
            deal.decks[deck].stock[place] = cards[52 - MAX_TALON + place]


cdef inline int lowest_ranks(const int* cards, int seats) noexcept nogil:
    """Of a set of seats, those whose card has the lowest rank."""
    cdef int seat, rank = 13, tied = 0
    for seat in range(MAX_PLAYERS):
        if has(seats, seat) and cards[seat] >> 2 <= rank:
            tied = 1 << seat | (tied if cards[seat] >> 2 == rank else 0)
            rank = cards[seat] >> 2
    return tied


cdef inline void choose_starter(State* s, const Deal* deal) noexcept nogil:
    cdef bint cut = s.rules.start == BY_CUT
    cdef int cards[MAX_PLAYERS]
    cdef int place, seat, tied = (1 << s.rules.players) - 1
    for place in range(MAX_TALON if cut else COLUMNS):
        for seat in range(s.rules.players):
            if has(tied, seat) and cut:
                s.layouts[seat].waste += 1
                s.due_deck, s.due = seat, 1u << place
                reveal_from(s, deal)
            cards[seat] = deal.decks[seat].stock[place] if cut else deal.decks[seat].down[place][place]
        tied = lowest_ranks(cards, tied)
        if count(tied) == 1:
            break
    s.turn = lowest(tied)


cdef inline void open_game(State* s, Rules rules, const Deal* deal) noexcept nogil:
    """The first position, not yet hashed."""
    cdef Layout* layout
    cdef int deck, column
    memset(s, 0, sizeof(State))
    s.rules = rules
    s.wanted = ACES
    for deck in range(rules.decks):
        layout = &s.layouts[deck]
        layout.unseen = DECK
        layout.size = layout.unknown = MAX_TALON
        layout.pass_number = 1
        memset(layout.talon, UNKNOWN, MAX_TALON)
        for column in range(COLUMNS):
            layout.hidden[column] = column + 1
        s.due_deck, s.due = deck, 0x7Fu << MAX_TALON
        reveal_from(s, deal)
    if BY_COLUMN < rules.start < BY_CUT:
        s.turn = rules.start - 1
    elif rules.mode == TURNS:
        choose_starter(s, deal)
