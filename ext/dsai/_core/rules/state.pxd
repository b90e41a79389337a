# What everyone at the table knows, and its hash key. Seats and columns count from 0 in the core.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from dsai._core.rules.cards cimport ACES, DECK, UNKNOWN, Cards, bit, count, has, highest, lowest
from dsai._core.rules.random cimport mix

cdef enum:
    MAX_PLAYERS = 4
    COLUMNS = 7
    MAX_HIDDEN = 6
    MAX_TALON = 24
    MAX_IDLE = 9999  # only a race gets here, where one player can turn cards while another thinks

cdef enum:  # Rules.mode
    TURNS
    RACE
    ONE_DECK

cdef enum:  # Rules.start
    BY_COLUMN = 0
    BY_CUT = MAX_PLAYERS + 1

cdef enum:  # State.ending
    PLAYING
    WENT_OUT
    BLOCKED

cdef struct Rules:  # all but `start` must fit in the eight bytes of `rules_key`
    uint8_t players
    uint8_t decks  # layouts on the table: one for each player, or one in all
    uint8_t mode
    uint8_t draw
    uint8_t passes  # 0 for no limit
    uint8_t forced_aces
    uint8_t offers  # turned=plays
    uint8_t start  # a seat from 1, BY_COLUMN or BY_CUT. It is last, as the key leaves it out

cdef struct Layout:
    Cards run[COLUMNS]  # the face-up cards of each column
    Cards face_up  # all the runs together
    Cards tails  # the last card of each run
    Cards heads  # the first card of each run
    Cards lids  # the heads that lie on face-down cards
    Cards unseen  # every arrangement of these over the unknown places is equally likely
    uint8_t talon[MAX_TALON]  # the waste from the bottom, then the stock from the top; may hold UNKNOWN
    uint8_t hidden[COLUMNS]  # face-down cards in each column
    uint8_t empty  # a bit for each column with no cards at all
    uint8_t size  # cards in the talon
    uint8_t waste  # how many of them are in the waste
    uint8_t unknown  # how many of them are UNKNOWN
    uint8_t pass_number  # from 1; stays 1 where passes are not limited
    uint8_t padding[4]  # so that layouts can be compared in whole words

cdef struct State:
    Rules rules
    uint8_t turn
    uint8_t ending
    uint8_t done  # in a race, a bit for each seat that has said so
    uint8_t offered  # whether the top of the mover's waste is offered
    uint8_t hashed  # whether `cards_key` is kept up; playouts switch it off
    uint8_t due_deck  # the layout that `due` speaks of
    uint32_t due  # places turned but not yet shown: bits 0-23 in the talon, 24-30 the columns
    uint16_t idle[MAX_PLAYERS]  # for each seat in a race; otherwise only the first counts
    uint8_t score[MAX_PLAYERS]
    uint64_t cards_key
    Cards played[MAX_PLAYERS]
    Cards piles[MAX_PLAYERS]  # piles[k] holds the k-th highest pile of each suit, so twins have no order
    Cards wanted  # the cards that some pile would take
    Layout layouts[MAX_PLAYERS]  # last, so that a copy can leave out those not in use


cdef inline void copy_state(State* target, const State* s) noexcept nogil:
    if s.rules.decks <= 2:
        memcpy(target, s, sizeof(State) - 2 * sizeof(Layout))
    else:
        memcpy(target, s, sizeof(State))


cdef inline int deck_of(const State* s, int seat) noexcept nogil:
    return 0 if s.rules.mode == ONE_DECK else seat


cdef inline Layout* mover(const State* s) noexcept nogil:
    return <Layout*>&s.layouts[deck_of(s, s.turn)]


cdef inline int seat_after(const State* s, int seat) noexcept nogil:
    return 0 if seat + 1 == s.rules.players else seat + 1


cdef inline Cards waste_top(const Layout* layout) noexcept nogil:
    return bit(layout.talon[layout.waste - 1]) & DECK if layout.waste else 0


cdef inline Cards talon_of(const State* s, int seat) noexcept nogil:
    """The known cards of a seat's stock and waste."""
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    return DECK & ~(layout.unseen | layout.face_up | (s.piles[0] if s.rules.decks == 1 else s.played[seat]))


cdef inline int column_of(const Layout* layout, int card) noexcept nogil:
    """The column of a face-up card, found without a branch."""
    cdef const Cards* run = &layout.run[0]
    cdef Cards odd = run[1] | run[3] | run[5]
    cdef Cards twos = run[2] | run[3] | run[6]
    cdef Cards fours = run[4] | run[5] | run[6]
    return <int>((odd >> card & 1) | (twos >> card & 1) << 1 | (fours >> card & 1) << 2)


cdef inline int cover_of(const Layout* layout, int card) noexcept nogil:
    """The card that lies on a covered face-up card."""
    return highest(layout.run[column_of(layout, card)] & (bit(card) - 1))


cdef inline int pile_distance(const State* s, int card) noexcept nogil:
    """How many cards must go up before some pile takes this one."""
    cdef int distance = 0
    while card >= 4 and not has(s.wanted, card):
        card -= 4
        distance += 1
    return distance


cdef inline void add_to_piles(State* s, int card) noexcept nogil:
    cdef int k
    s.wanted = 0
    for k in range(MAX_PLAYERS - 1, 0, -1):
        s.piles[k] |= s.piles[k - 1] & bit(card)
    s.piles[0] |= bit(card)
    for k in range(MAX_PLAYERS):
        s.wanted |= (s.piles[k] << 4 | ACES) & ~s.piles[k] & DECK


cdef inline int idle_limit(const State* s) noexcept nogil:
    """Outside a race, the game is blocked once `idle` is past this."""
    cdef int deck, largest = 0
    for deck in range(s.rules.decks):
        largest = max(largest, s.layouts[deck].size)
    return s.rules.players * (largest + 1)


cdef inline bint is_blocked(const State* s) noexcept nogil:
    cdef int seat
    if s.rules.mode != RACE:
        # The first test is quick, and nearly always settles it.
        return s.idle[0] > s.rules.players * s.layouts[0].size and s.idle[0] > idle_limit(s)
    for seat in range(s.rules.players):
        if not has(s.done, seat) and s.idle[seat] <= s.layouts[seat].size + 1:
            return False
    return True


cdef inline int lead(const State* s, int seat) noexcept nogil:
    """This seat's cards on the foundations, less those of the best other seat."""
    cdef int other, best = 0
    for other in range(s.rules.players):
        if other != seat:
            best = max(best, s.score[other])
    return s.score[seat] - best


cdef inline int winners(const State* s) noexcept nogil:
    """A bit for each seat that wins a finished game."""
    cdef int seat, seats = 0
    if s.ending == WENT_OUT:
        return 1 << s.turn
    for seat in range(s.rules.players):
        seats |= (lead(s, seat) >= 0) << seat
    return seats


cdef inline float result(const State* s, int seat) noexcept nogil:
    """This seat's share of the win in a finished game."""
    cdef int seats = winners(s)
    return <float>has(seats, seat) / count(seats)


# Zobrist keys. Each fact's key is a mix of its number: as fast as a table, and it takes no cache.
# A card in a column is keyed by what it lies on, so the order of the columns leaves no trace.
# The piles follow from who played what.

cdef inline uint64_t fact_key(int kind, int owner, int card, int place) noexcept nogil:
    return mix(<uint64_t>(kind << 24 | owner << 16 | card << 8 | place) * 0x9E3779B97F4A7C15ULL)


cdef inline uint64_t played_key(int seat, int card) noexcept nogil:
    return fact_key(1, seat, card, 0)


cdef inline uint64_t column_key(int deck, const Layout* layout, int column, int card) noexcept nogil:
    """The key of a card in a column; UNKNOWN stands for a card there that is due to be shown."""
    cdef Cards under = layout.run[column] >> card >> 1
    return fact_key(2, deck, card, card + 1 + lowest(under) if under else UNKNOWN + layout.hidden[column])


cdef inline uint64_t talon_key(int deck, const Layout* layout, int start) noexcept nogil:
    """The key of the known cards in the talon from this place on."""
    cdef uint64_t key = 0
    cdef int place
    for place in range(start, layout.size):
        if layout.talon[place] != UNKNOWN:
            key ^= fact_key(3, deck, layout.talon[place], place)
    return key


cdef inline uint64_t fresh_cards_key(const State* s) noexcept nogil:
    cdef uint64_t key = 0
    cdef int seat, card, column
    cdef const Layout* layout
    for seat in range(s.rules.players):
        for card in range(52):
            if has(s.played[seat], card):
                key ^= played_key(seat, card)
    for seat in range(s.rules.decks):
        layout = &s.layouts[seat]
        key ^= talon_key(seat, layout, 0)
        for card in range(52):
            if has(layout.face_up, card):
                key ^= column_key(seat, layout, column_of(layout, card), card)
        for column in range(COLUMNS):
            if layout.hidden[column] and not layout.run[column]:
                key ^= column_key(seat, layout, column, UNKNOWN)
    return key


cdef inline uint64_t two_decks(const State* s, int first) noexcept nogil:
    """The counters of up to two decks, in 28 bits each."""
    cdef uint64_t counters = 0
    cdef const Layout* layout
    cdef int deck
    for deck in range(first, min(first + 2, s.rules.decks)):
        layout = &s.layouts[deck]
        counters = counters << 28 | (
            layout.size | layout.waste << 5 | layout.pass_number << 10 | s.idle[deck] << 14)
    return counters


cdef inline uint64_t rules_key(const State* s) noexcept nogil:
    cdef uint64_t rules = 0
    memcpy(&rules, &s.rules, sizeof(Rules) - 1)
    return rules


cdef inline uint64_t state_key(const State* s) noexcept nogil:
    """The cards' key joined with the counters, which change too often to be worth keeping up."""
    cdef uint64_t turn = s.turn | s.done << 2 | s.offered << 6 | <uint64_t>(s.due & 0xFFFFFF) << 8
    # The mixes do not wait for each other. Each has another offset, so that equal numbers do not cancel.
    cdef uint64_t key = mix(rules_key(s)) ^ mix(turn + (1ULL << 61)) ^ mix(two_decks(s, 0) + (2ULL << 61))
    return s.cards_key ^ key ^ (mix(two_decks(s, 2) + (3ULL << 61)) if s.rules.decks > 2 else 0)
