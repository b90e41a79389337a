"""Turns a position into the net's inputs. It works on sets of cards, as a loop over cards is far slower."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from dsai._core.machine.processor cimport PORTABLE, VECTORS, WIDE, ForVectors, ForWideVectors, Path
from dsai._core.net.lookahead cimport (
    describe_reaches, describe_order, describe_outlooks, may_be_offered, turns_to_wait,
)
from dsai._core.net.outlook cimport chain, if_any, look_alone
from dsai._core.rules.cards cimport CLUBS, DECK, KINGS, bit, children, count, has, lowest, parents, twins
from dsai._core.rules.moves cimport placeable
from dsai._core.rules.plans cimport reachable
from dsai._core.rules.state cimport COLUMNS, MAX_TALON, RACE, TURNS, deck_of, idle_limit, lead, talon_of

cdef enum:
    SETTLED = 32  # in WAITS, this plus a place stands for that place, however near the blockage is

cdef uint8_t[MAX_TALON + 1] WAIT_CLASS = [0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5] + [6] * 12
cdef uint8_t WAITS[2][2][MAX_TALON + 1][MAX_TALON + 1][MAX_TALON]  # by the arguments of `wait_for`
cdef uint8_t TALON_PLACES[MAX_TALON + 1][64]  # by the `end` moves that are left, and the wait


cdef int wait_for(bint by_threes, bint last_pass, int size, int waste, int i) noexcept:
    """The `end` moves until the i-th card of a talon is on top."""
    if waste - 2 <= i < waste:
        return SETTLED + ON_WASTE + (i < waste - 1)
    if last_pass and i < waste:
        return SETTLED + LOST_IN_WASTE
    if not by_threes:
        return i + 1 - waste + (size if i < waste else 0)
    if i >= waste and ((i - waste) % 3 == 2 or i == size - 1):
        return (i - waste) // 3 + 1
    if (i % 3 == 2 or i == size - 1) and not last_pass:
        return (size - waste + 2) // 3 + i // 3 + 1
    return SETTLED + OUT_OF_STEP + (i % 3 == 1)


cdef void fill_tables() noexcept:
    cdef int kind, size, waste, i, left, wait
    for size in range(MAX_TALON + 1):
        for waste in range(size + 1):
            for i in range(size):
                for kind in range(4):
                    WAITS[kind >> 1][kind & 1][size][waste][i] = wait_for(kind >> 1, kind & 1, size, waste, i)
    for left in range(MAX_TALON + 1):
        for wait in range(SETTLED):
            TALON_PLACES[left][wait] = COMING + WAIT_CLASS[min(wait, MAX_TALON)] if wait <= left else TOO_LATE
            TALON_PLACES[left][SETTLED + wait] = wait


fill_tables()


cdef inline void find_spots(const State* s, Spots* spots, Path path) noexcept nogil:
    cdef int k, decks = s.rules.decks
    cdef Cards further[9]
    # The last copy of a card; one with a pile for each copy; or one with more copies than piles.
    cdef Cards copies = ~s.piles[decks - 2] if decks > 1 else 0, contested = 0
    for k in range(decks - 1):
        contested |= copies & ~s.piles[k] & chain(s.piles[k] ^ s.piles[decks - 1], DECK)
    further[0] = ~s.wanted
    for k in range(8):
        further[k + 1] = further[k] & further[k] << 4
    tally([further[0], further[1], further[2], further[3], further[4], further[6], further[8], copies,
           contested], [1, 1, 1, 1, 1, 1, 1, 8, 8], 9, spots.exact, path)
    tally([further[0], further[2], contested], [1, 1, 3], 3, spots.rough, path)
    spots.further[0], spots.further[1] = further[0], further[2]
    memcpy(spots.piles, s.piles, sizeof(spots.piles))


cdef inline Cards under(Cards cards) noexcept nogil:
    """In a run, the cards that lie somewhere under one of these."""
    return cards ^ (0 - cards)


cdef inline void find_ties(Block* block, Path path) noexcept nogil:
    """Seven bits for each card: how it could move (2), who needs it (2), its twin (1) and its kind (2)."""
    cdef const Layout* layout = &block.layout
    cdef Cards talon = block.talon, known = layout.face_up | talon
    cdef Cards inner = layout.face_up & ~layout.heads
    cdef Cards bases = layout.heads & ~layout.lids & ~KINGS
    # A parent is last in a column; or known; or unseen. For a king the parent is a column with no
    # face-down cards. A card inside a run has its parent, and can only move to that card's twin.
    cdef Cards now = placeable(layout) | if_any(bases & children(layout.tails), KINGS)
    cdef Cards soon = now | children(known) & ~inner | children(talon) | if_any(bases, KINGS)
    cdef Cards some_day = soon | children(layout.unseen) | if_any(layout.lids & ~KINGS, KINGS)
    cdef Cards by_lid = parents(layout.lids)
    cdef Cards by_talon = by_lid | parents(talon)
    cdef Cards by_other = by_talon | parents(layout.unseen | bases)
    tally([now | some_day & ~soon, soon, by_lid | by_other & ~by_talon, by_talon, twins(known), talon | inner,
           layout.face_up], [1, 2, 4, 8, 16, 32, 64], 7, block.ties, path)


cdef inline void describe_columns(
    Block* block, const Spots* spots, uint16_t* inputs, Path path
) noexcept nogil:
    """Place the unseen cards and those in columns. A column's own input says how soon it may be cleared."""
    cdef const Layout* layout = &block.layout
    cdef Cards run, covered, under_two = 0, under_three = 0, under_near = 0, under_far = 0
    cdef Cards over_hidden = 0, over_three = 0, buried = layout.face_up & ~reachable(layout)
    cdef uint8_t prospects[64]
    cdef int column, head, unseen = count(layout.unseen), unknown = layout.unknown
    for column in range(COLUMNS):
        run = layout.run[column]
        covered = run & run - 1
        covered &= covered - 1
        under_two |= covered
        under_three |= covered & covered - 1
        under_near |= run & under(run & spots.further[0])
        under_far |= run & under(run & spots.further[1])
        over_hidden |= if_any(layout.hidden[column], run)
        over_three |= if_any(layout.hidden[column] > 2, run)
    tally([layout.unseen, layout.face_up, buried, buried & under_near, buried & under_far, buried & under_two,
           buried & under_three, over_hidden, layout.lids, layout.lids & over_three],
          [UNSEEN + (unknown > 0) + (3 * unknown > unseen) + (2 * unknown > unseen), IN_COLUMN, 1, 1, 1, 3,
           3, 10, 10, 10], 10, block.places, path)
    block.deep_lids = layout.lids & over_three
    # A column's prospects are those of its first card. The 64th card stands in for an empty column.
    tally([(under_near | spots.further[0]) & DECK, (under_far | spots.further[1]) & DECK, KINGS, bit(63)],
          [4, 4, 12, 24], 4, prospects, path)
    for head in range(64):
        prospects[head] += block.ties[head] & 3
    for column in range(COLUMNS):
        head = lowest(layout.run[column] & layout.heads | bit(63))
        inputs[COLUMN_INPUTS + column] = COLUMN_ROWS + 25 * layout.hidden[column] + prospects[head]


cdef inline void describe_cards(
    const State* s, Block* block, const Spots* spots, uint16_t* inputs
) noexcept nogil:
    cdef const Layout* layout = &block.layout
    cdef bint last_pass = layout.pass_number == s.rules.passes
    cdef const uint8_t* waits = WAITS[s.rules.draw != 1][last_pass][layout.size][layout.waste]
    cdef const uint8_t* place_of = TALON_PLACES[block.ends_left]
    cdef uint8_t places[64]
    cdef uint16_t place_inputs[64]
    cdef uint16_t tie_inputs[64]
    cdef uint16_t in_play
    cdef int i
    memcpy(places, block.places, sizeof(places))
    memset(block.waits, 0, sizeof(block.waits))
    for i in range(layout.size):
        places[layout.talon[i]] = place_of[waits[i]]
        block.waits[4 + layout.talon[i]] = 4 * (i + 2 - layout.waste + layout.size * (i + 1 < layout.waste))
    inputs[LAYOUT_INPUTS] = HIDDEN_ROWS + min(count(layout.unseen) - layout.unknown, 21)
    inputs[LAYOUT_INPUTS + 1] = TALON_ROWS + layout.size
    inputs[LAYOUT_INPUTS + 2] = STOCK_ROWS + (
        MAX_TALON + layout.unknown if layout.unknown else layout.size - layout.waste)
    inputs[LAYOUT_INPUTS + 3] = (READY_ROWS + 4 * min(count(block.talon & (s.wanted | placeable(layout))), 5)
                                 + min(count(reachable(layout) & s.wanted), 3))
    for i in range(64):  # whole vectors, and arrays of our own, so that the compiler vectorizes it
        in_play = -(places[i] != 0)
        place_inputs[i] = <uint16_t>(PLACE_ROWS + PLACES * spots.exact[i] + places[i]) & in_play
        tie_inputs[i] = <uint16_t>(TIE_ROWS + TIES * spots.rough[i] + block.ties[i]) & in_play
    memcpy(inputs, place_inputs, 2 * 52)
    memcpy(inputs + TIE_INPUTS, tie_inputs, 2 * 52)


cdef inline void describe_suits(const State* s, int seats, uint16_t* inputs) noexcept nogil:
    """Each suit's piles, and how many cards each seat could put on them with no move between columns:
    alone; with the others' help; and if covered cards were free too."""
    cdef Cards ready[MAX_PLAYERS]
    cdef Cards known[MAX_PLAYERS]
    cdef Cards all_ready = 0, all_known = 0, alone, helped, later, cards
    cdef const Layout* layout
    cdef int seat, suit, high, low
    for seat in range(seats):
        layout = &s.layouts[deck_of(s, seat)]
        ready[seat] = talon_of(s, seat) | reachable(layout)
        known[seat] = ready[seat] | layout.face_up
        all_ready |= ready[seat]
        all_known |= known[seat]
    all_ready, all_known = chain(s.wanted, all_ready), chain(s.wanted, all_known)
    for seat in range(seats):
        alone = chain(s.wanted, ready[seat])
        helped = all_ready & ready[seat] & ~alone
        later = all_known & known[seat] & ~(alone | helped)
        for suit in range(4):
            cards = CLUBS << suit
            high, low = count(s.piles[0] & cards), count(s.piles[s.rules.decks - 1] & cards)
            inputs[BLOCK * seat + PILE_INPUTS + suit] = PILE_ROWS + (high * (high + 1) >> 1) + low
            inputs[BLOCK * seat + CHAIN_INPUTS + suit] = CHAIN_ROWS + (
                25 * min(count(alone & cards), 4) + 5 * min(count(helped & cards), 4)
                + min(count(later & cards), 4))


cdef inline Cards at_hand(const State* s, int seat) noexcept nogil:
    """The known cards of a stock and waste that come to the top, if none of them is played."""
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    cdef bint last_pass = layout.pass_number == s.rules.passes
    cdef const uint8_t* waits = WAITS[s.rules.draw != 1][last_pass][layout.size][layout.waste]
    cdef Cards cards = talon_of(s, seat)
    cdef int i
    for i in range(layout.size if last_pass or s.rules.draw != 1 else 0):
        cards &= ~if_any(waits[i] >= SETTLED + OUT_OF_STEP, bit(layout.talon[i]))
    return cards


cdef inline void describe_seat(const State* s, int seat, int ends, int wait, uint16_t* inputs) noexcept nogil:
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    cdef int ahead = lead(s, seat)
    cdef int due = (s.due_deck == deck_of(s, seat)) * ((s.due != 0) + (s.due >> MAX_TALON != 0))
    if due == 1 and wait == 0 and s.rules.mode == TURNS:  # a forgotten waste card, which training never meets
        due = 0
    cdef int passes = min(s.rules.passes - layout.pass_number + 1, 3) if s.rules.passes else 0
    if s.rules.mode == RACE:
        ends = 0 if has(s.done, seat) else 1 + max(layout.size + 2 - s.idle[seat], 0)
    inputs[0] = SCORE_ROWS + s.score[seat]
    inputs[1] = LEAD_ROWS + min(max(ahead, -20), 20) + 20
    inputs[2] = BLOCK_ROWS + 14 * size_class(ends) + 2 * (min(max(ahead, -3), 3) + 3) + (wait == 0)
    inputs[3] = (RULE_ROWS + 16 * (s.rules.players - 2) + 4 * passes + 2 * (s.rules.draw != 1)
                 + s.rules.forced_aces)
    inputs[4] = TURN_ROWS + 4 * due + wait
    inputs[5] = OFFER_ROWS + 4 * (s.offered + 2 * may_be_offered(s)) + wait if s.rules.offers else 0


cdef inline bint differ(const void* a, const void* b, size_t size) noexcept nogil:
    """Like memcmp on whole words, without the call."""
    cdef uint64_t x, y, difference = 0
    cdef size_t i
    for i in range(size // 8):
        memcpy(&x, <const char*>a + 8 * i, 8)
        memcpy(&y, <const char*>b + 8 * i, 8)
        difference |= x ^ y
    return difference != 0


cdef inline bint columns_differ(const Layout* a, const Layout* b) noexcept nogil:
    """The sets of cards come before the talon, and `hidden` and `empty` make one word."""
    return differ(a, b, <char*>a.talon - <char*>a) | differ(&a.hidden, &b.hidden, 8)


cdef inline void describe_table(
    const State* s, int seats, const Description* before, Description* description, Path path
) noexcept nogil:
    cdef int seat, wait, ends_left, ends = 127 if s.rules.mode == RACE else idle_limit(s) - s.idle[0]
    cdef bint is_first = not before.spots.further[0]
    cdef bint piles_moved = is_first | differ(s.piles, before.spots.piles, sizeof(s.piles))
    cdef bint cards_moved, any_moved = False
    cdef const Layout* layout
    cdef const Block* old
    cdef Block* block
    cdef uint16_t* inputs
    cdef Cards hand
    if piles_moved:
        find_spots(s, &description.spots, path)
    else:
        description.spots = before.spots
    for seat in range(seats):
        layout = &s.layouts[deck_of(s, seat)]
        old = &before.blocks[seat]
        block, inputs = &description.blocks[seat], description.inputs + BLOCK * seat
        wait = turns_to_wait(s, seat, seats)
        ends_left = ends if s.rules.decks == 1 else (ends - wait) // seats  # of those that turn this stock
        ends_left = max(min(ends_left, layout.size), 0)
        block.layout, block.talon, block.ends_left = layout[0], talon_of(s, seat), ends_left
        memcpy(inputs, before.inputs + BLOCK * seat, BLOCK * sizeof(uint16_t))
        cards_moved = piles_moved | (block.talon != old.talon) | columns_differ(layout, &old.layout)
        hand = at_hand(s, seat)
        cards_moved |= hand != before.outlooks[seat].at_hand
        any_moved |= cards_moved
        if cards_moved:
            description.outlooks[seat].at_hand = hand
            look_alone(layout, s.wanted, &description.outlooks[seat])
            find_ties(block, path)
            describe_columns(block, &description.spots, inputs, path)
        else:
            memcpy(block.places, old.places, sizeof(old.places))
            memcpy(block.ties, old.ties, sizeof(old.ties))
            memcpy(block.stakes, old.stakes, sizeof(old.stakes))
            description.outlooks[seat], block.deep_lids = before.outlooks[seat], old.deep_lids
        if cards_moved | (ends_left != old.ends_left) | differ(layout, &old.layout, sizeof(Layout)):
            describe_cards(s, block, &description.spots, inputs)
        else:
            memcpy(block.waits, old.waits, sizeof(old.waits))
        describe_seat(s, seat, ends, wait, inputs + SEAT_INPUTS)
    if any_moved:
        describe_suits(s, seats, description.inputs)
        describe_reaches(s, seats, description, path)
        describe_outlooks(s, seats, description)
    describe_order(s, seats, description)


cdef inline void describe_on(
    const State* s, const Description* before, Description* description, Path path
) noexcept nogil:
    if s.rules.players == 2:  # with a constant here, the compiler unrolls the loops over seats
        describe_table(s, 2, before, description, path)
    else:
        describe_table(s, s.rules.players, before, description, path)


cdef ForVectors describe_vectors(const State* s, const Description* before, Description* now) noexcept nogil:
    describe_on(s, before, now, VECTORS)


cdef ForWideVectors describe_wide(const State* s, const Description* before, Description* now) noexcept nogil:
    describe_on(s, before, now, WIDE)


cdef void describe(
    const State* s, const Description* before, Description* description, Path path
) noexcept nogil:
    """Fill `description`. `before` is all zeros, or the description of any position under the same rules."""
    if path == WIDE:
        describe_wide(s, before, description)
    elif path == VECTORS:
        describe_vectors(s, before, description)
    else:
        describe_table(s, s.rules.players, before, description, PORTABLE)
