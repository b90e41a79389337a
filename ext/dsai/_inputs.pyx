"""Turns a position into the net's inputs.

A layout's block has 52 inputs for where its cards are, 52 for their ties, 4 for the piles, 7 for the
columns and 9 for counts. The last 4, like the piles, speak of the table and stand only in the first block.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from dsai._cards cimport CLUBS, DECK, KINGS, UNKNOWN, bit, children, count, has, lowest, parents, twins
from dsai._plans cimport reachable
from dsai._rules cimport placeable
from dsai._state cimport COLUMNS, MAX_TALON, RACE, deck_of, idle_limit, lead

cdef uint8_t[13] DISTANCE_CLASS = [0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 7, 7]
cdef uint8_t[13] ROUGH_DISTANCE = [0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3]
cdef uint8_t[27] WAIT_CLASS = [0, 0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5] + [6] * 14
cdef uint8_t[32] BLOCK_CLASS = (
    [0, 1, 2, 3, 4, 4, 5, 5] + [6] * 4 + [7] * 4 + [8] * 5 + [9] * 5 + [10] * 5 + [11]
)
cdef uint8_t[13][4] COVER_CLASS  # by the cards on top, and the rough distance of the furthest from going up
cdef uint64_t[256] BYTES  # each bit of the index as a byte


cdef void fill_tables() noexcept:
    cdef int i, j
    cdef uint8_t spread[8]
    for i in range(1, 13):
        for j in range(4):
            COVER_CLASS[i][j] = 1 + 3 * min(i - 1, 2) + min(j, 2)
    for i in range(256):
        for j in range(8):
            spread[j] = i >> j & 1
        memcpy(&BYTES[i], spread, 8)


fill_tables()


cdef void find_spots(const State* s, int suit, Spots* spots) noexcept nogil:
    cdef int rank, card, k, distance = 0, waiting = 0, rivalry, left, left_before = 0
    cdef int high = count(s.piles[0] & CLUBS << suit), low = count(s.piles[s.rules.decks - 1] & CLUBS << suit)
    spots.pile_row[suit] = PILE_ROWS + high * (high + 1) // 2 + low
    for rank in range(13):
        card = 4 * rank + suit
        left = s.rules.decks
        for k in range(s.rules.decks):
            left -= has(s.piles[k], card)
        if left > left_before:
            distance, waiting, left_before = 0, left - left_before, left
        # The only copy left; a pile for each copy; or more copies than piles at that height.
        rivalry = 0 if left <= 1 else 1 if waiting == left else 2
        spots.distance[card] = ROUGH_DISTANCE[distance]
        spots.place_row[card] = PLACE_ROWS + (8 * rivalry + DISTANCE_CLASS[distance]) * PLACES
        spots.tie_row[card] = TIE_ROWS + (3 * (rivalry == 2) + min(ROUGH_DISTANCE[distance], 2)) * TIES
        distance += 1


cdef inline bint update_spots(const State* s, Spots* spots) noexcept nogil:
    """Returns whether any pile has changed."""
    cdef Cards changed = DECK if spots.decks != s.rules.decks else 0
    cdef int k
    spots.decks = s.rules.decks
    for k in range(MAX_PLAYERS):
        changed |= spots.piles[k] ^ s.piles[k]
        spots.piles[k] = s.piles[k]
    if not changed:
        return False
    while changed:
        k = lowest(changed) & 3
        find_spots(s, k, spots)
        changed &= ~(CLUBS << k)
    return True


cdef inline Cards place_talon(
    const State* s, const Layout* layout, int ends_left, uint8_t* places
) noexcept nogil:
    """Say when each card of the stock and the waste comes on top. Returns the known ones."""
    cdef int i, ends, code, size = layout.size, waste = layout.waste
    cdef bint last_pass = layout.pass_number == s.rules.passes
    cdef Cards cards = 0
    for i in range(size):
        if s.rules.draw == 1:
            ends = i + 1 - waste + (size if i < waste else 0)
        elif i >= waste and ((i - waste) % 3 == 2 or i == size - 1):
            ends = (i - waste) // 3 + 1
        elif (i % 3 == 2 or i == size - 1) and not last_pass:
            ends = (size - waste + 2) // 3 + i // 3 + 1
        else:
            ends = 0
        code = COMING + WAIT_CLASS[ends] if ends <= ends_left else TOO_LATE
        code = code if ends else OUT_OF_STEP + (i % 3 == 1)
        places[layout.talon[i]] = LOST_IN_WASTE if last_pass and i < waste else code
        cards |= bit(layout.talon[i])
    if waste:
        places[layout.talon[waste - 1]] = ON_WASTE
    if waste > 1:
        places[layout.talon[waste - 2]] = ON_WASTE + 1
    return cards & ~bit(UNKNOWN)


cdef inline void place_columns(
    const Layout* layout, const Spots* spots, const uint8_t* ties, int side, uint8_t* places, uint16_t* inputs
) noexcept nogil:
    cdef Cards run, free = reachable(layout)
    cdef int column, hidden, card, depth, furthest, cover, under, prospects
    for column in range(COLUMNS):
        run, hidden = layout.run[column], layout.hidden[column]
        if not run:
            inputs[column] = side + COLUMN_ROWS + 33 * hidden + 32
            continue
        depth = furthest = card = 0
        under = IN_COLUMN + (10 if hidden else 0)
        while run:
            card = lowest(run)
            cover = 0 if has(free, card) else COVER_CLASS[depth][furthest]
            places[card] = under + cover
            furthest = max(furthest, spots.distance[card])
            depth += 1
            run &= run - 1
        places[card] += 0 if not hidden else 10 if hidden < 3 else 20
        prospects = 16 * has(KINGS, card) + 4 * furthest + (ties[card] & 3)
        inputs[column] = side + COLUMN_ROWS + 33 * hidden + prospects


cdef inline void find_ties(const Layout* layout, Cards talon, uint8_t* ties) noexcept nogil:
    """Seven bits for each card: how it could move (2), who needs it (2), its twin (1) and its kind (2)."""
    cdef Cards known = layout.face_up | talon
    cdef Cards inner = layout.face_up & ~layout.heads
    cdef Cards bases = layout.heads & ~layout.lids & ~KINGS
    # A parent is last in a column; or known; or unseen. For a king the parent is a column with no
    # face-down cards. A card inside a run has its parent, and can only move to that card's twin.
    cdef Cards now = placeable(layout) | (KINGS if bases & children(layout.tails) else 0)
    cdef Cards soon = now | children(known) & ~inner | children(talon) | (KINGS if bases else 0)
    cdef Cards some_day = soon | children(layout.unseen) | (KINGS if layout.lids & ~KINGS else 0)
    cdef Cards by_lid = parents(layout.lids)
    cdef Cards by_talon = by_lid | parents(talon)
    cdef Cards by_other = by_talon | parents(layout.unseen | bases)
    cdef Cards[7] bits = [
        now | some_day & ~soon, soon, by_lid | by_other & ~by_talon, by_talon, twins(known),
        talon | inner, layout.face_up,
    ]
    cdef uint64_t eight
    cdef int i, k
    for i in range(7):
        eight = 0
        for k in range(7):
            eight |= BYTES[bits[k] >> 8 * i & 255] << k
        memcpy(ties + 8 * i, &eight, 8)


cdef inline void describe_cards(
    const State* s, const Layout* layout, int side, int ends_left, const Spots* spots, uint16_t* inputs
) noexcept nogil:
    cdef uint8_t places[56]
    cdef uint8_t ties[56]
    cdef int i, unseen = count(layout.unseen), unknown = layout.unknown
    cdef int in_stock = UNSEEN + (unknown > 0) + (3 * unknown > unseen) + (2 * unknown > unseen)
    cdef uint64_t eight
    cdef Cards talon
    for i in range(7):
        eight = BYTES[layout.unseen >> 8 * i & 255] * in_stock
        memcpy(places + 8 * i, &eight, 8)
    talon = place_talon(s, layout, ends_left, places)
    find_ties(layout, talon, ties)
    place_columns(layout, spots, ties, side, places, inputs + SUIT_INPUTS)
    card_inputs(places, ties, spots, side, inputs)
    inputs[115] = side + HIDDEN_ROWS + min(unseen - unknown, 21)
    inputs[116] = side + TALON_ROWS + layout.size
    inputs[117] = side + UNKNOWN_ROWS + unknown
    inputs[118] = side + STOCK_ROWS + layout.size - layout.waste
    inputs[119] = side + PASS_ROWS + (s.rules.passes - layout.pass_number + 1 if s.rules.passes else 0)
    inputs[120] = (side + READY_ROWS + 4 * min(count(talon & (s.wanted | placeable(layout))), 5)
                   + min(count(reachable(layout) & s.wanted), 3))


cdef inline void describe_seat(const State* s, int seat, int side, int wait, uint16_t* inputs) noexcept nogil:
    cdef int ends, due = 0 if not s.due or s.due_deck != deck_of(s, seat) else 2 if s.due >> MAX_TALON else 1
    inputs[121] = side + SCORE_ROWS + s.score[seat]
    inputs[122] = side + TURN_ROWS + 4 * due + wait
    if s.rules.mode == RACE:
        ends = min(max(s.layouts[seat].size + 2 - s.idle[seat], 0), 26)
        inputs[123] = side + RACE_ROWS + (8 if has(s.done, seat) else (ends > 0) + WAIT_CLASS[ends])


cdef inline void card_inputs(
    const uint8_t* places, const uint8_t* ties, const Spots* spots, uint16_t side, uint16_t* inputs
) noexcept nogil:
    cdef uint16_t place_inputs[56]
    cdef uint16_t tie_inputs[56]
    cdef uint16_t in_play
    cdef int card
    for card in range(56):  # whole vectors, and arrays of our own, so that the compiler vectorizes it
        in_play = -(places[card] != 0)
        place_inputs[card] = <uint16_t>(side + spots.place_row[card] + places[card]) & in_play
        tie_inputs[card] = <uint16_t>(side + spots.tie_row[card] + ties[card]) & in_play
    memcpy(inputs, place_inputs, 2 * 52)
    memcpy(inputs + 52, tie_inputs, 2 * 52)


cdef void describe(const State* s, int viewer, Sight* sight) noexcept nogil:
    """Bring `sight.inputs` up to date: BLOCK for each layout, the viewer's first."""
    cdef int k, seat, side, wait, ends_left, ahead = lead(s, viewer), players = s.rules.players
    cdef int ends = 127 if s.rules.mode == RACE else idle_limit(s) - s.idle[0]
    cdef bint piles_changed = update_spots(s, &sight.spots)
    cdef uint16_t* inputs = sight.inputs
    cdef const Layout* layout
    for k in range(s.rules.decks):
        seat = viewer + k - (players if viewer + k >= players else 0)
        layout, side = &s.layouts[deck_of(s, seat)], 1 + SIDE_ROWS * (k > 0)
        wait = seat - s.turn + (players if seat < s.turn else 0)
        ends_left = min((ends - wait) // players, layout.size)
        if (piles_changed or ends_left != sight.ends_left[k]
                or memcmp(layout, &sight.layouts[k], sizeof(Layout))):
            sight.layouts[k], sight.ends_left[k] = layout[0], ends_left
            describe_cards(s, layout, side, ends_left, &sight.spots, inputs + BLOCK * k)
        describe_seat(s, seat, side, wait, inputs + BLOCK * k)
    memcpy(inputs + 104, sight.spots.pile_row, sizeof(sight.spots.pile_row))
    inputs[124] = (BLOCK_ROWS + 14 * BLOCK_CLASS[min(ends, 31)] + 2 * (min(max(ahead, -3), 3) + 3)
                   + (s.turn == viewer))
    inputs[125] = LEAD_ROWS + min(max(ahead, -20), 20) + 20
    inputs[126] = RULE_ROWS + 4 * (players - 2) + 2 * (s.rules.draw != 1) + s.rules.forced_aces
    inputs[127] = BIAS_ROW
