# The rules: which moves are legal, and what each does.
#
# Chance is a step of its own. `make_move` marks the cards that a move turns as due, and `reveal` says
# what each of them is. Moves are made only where nothing is due.

from libc.stdint cimport uint16_t
from libc.string cimport memset

from dsai._core.rules.cards cimport ACES, KINGS, UNKNOWN, Cards, bit, children, has, lowest, parents_of
from dsai._core.rules.state cimport (
    BLOCKED, MAX_IDLE, MAX_TALON, ONE_DECK, RACE, WENT_OUT, Layout, State, add_to_piles, column_key,
    column_of, deck_of, fact_key, is_blocked, mover, played_key, seat_after, talon_key, waste_top,
)

ctypedef uint16_t Move  # 8 * card + destination (a column or FOUNDATION), or END, or DONE

cdef enum:
    FOUNDATION = 7
    END = 416
    DONE = 417
    MAX_MOVES = 64  # at most 8 go up, 14 onto cards, 24 to empty columns, END and DONE


cdef inline Move move_of(int card, int destination) noexcept nogil:
    return <Move>(card << 3 | destination)


cdef inline Cards placeable(const Layout* layout) noexcept nogil:
    """The cards that some column would take."""
    return children(layout.tails) | (KINGS if layout.empty else 0)


cdef inline Cards forced_aces(const State* s) noexcept nogil:
    cdef Layout* layout = mover(s)
    return (layout.tails | waste_top(layout)) & ACES if s.rules.forced_aces else 0


cdef inline bint may_end(const State* s) noexcept nogil:
    """Aces aside, only the one-deck game forbids `end`: while the mover can make progress."""
    if s.rules.mode != ONE_DECK:
        return True
    cdef Layout* layout = mover(s)
    cdef Cards top = waste_top(layout)
    return not ((layout.tails | top) & s.wanted or (layout.lids | top) & placeable(layout))


cdef inline int add_endings(const State* s, Move* moves, int n, bint with_done) noexcept nogil:
    moves[n] = END
    n += may_end(s)
    if with_done and s.rules.mode == RACE and not has(s.done, s.turn):
        moves[n] = DONE
        n += 1
    return n


cdef inline int add_going_up(Cards cards, Move* moves) noexcept nogil:
    cdef int n = 0
    while cards:
        moves[n] = move_of(lowest(cards), FOUNDATION)
        n += 1
        cards &= cards - 1
    return n


cdef inline int legal_moves(const State* s, Move* moves) noexcept nogil:
    """Write every legal move of an unfinished game to `moves`, and return how many there are."""
    cdef Layout* layout = mover(s)
    cdef Cards top = waste_top(layout)
    cdef Cards cards = forced_aces(s)
    cdef Cards targets
    cdef int n
    if cards:
        return add_going_up(cards, moves)
    n = add_going_up((layout.tails | top) & s.wanted, moves)

    cards = (layout.face_up | top) & children(layout.tails)
    while cards:
        targets = parents_of(lowest(cards)) & layout.tails
        while targets:
            moves[n] = move_of(lowest(cards), column_of(layout, lowest(targets)))
            n += 1
            targets &= targets - 1
        cards &= cards - 1

    cards = (layout.lids | top) & KINGS if layout.empty else 0
    while cards:
        targets = layout.empty
        while targets:
            moves[n] = move_of(lowest(cards), lowest(targets))
            n += 1
            targets &= targets - 1
        cards &= cards - 1
    return add_endings(s, moves, n, True)


cdef inline void note_progress(State* s) noexcept nogil:
    memset(s.idle, 0, sizeof(s.idle))
    s.done = 0


cdef inline void take_from_waste(State* s, int deck) noexcept nogil:
    cdef Layout* layout = &s.layouts[deck]
    cdef int place
    layout.waste -= 1
    s.offered = False
    if s.hashed:
        s.cards_key ^= talon_key(deck, layout, layout.waste)
    layout.size -= 1
    for place in range(layout.waste, layout.size):
        layout.talon[place] = layout.talon[place + 1]
    if s.hashed:
        s.cards_key ^= talon_key(deck, layout, layout.waste)
    if layout.waste and layout.talon[layout.waste - 1] == UNKNOWN:  # a card that was forgotten
        s.due = 1u << (layout.waste - 1)
    note_progress(s)


cdef inline Cards take_from_column(State* s, int deck, int card) noexcept nogil:
    """Lift a card and those on it, and return them. `tails` still holds the last of them."""
    cdef Layout* layout = &s.layouts[deck]
    cdef int column = column_of(layout, card)
    cdef Cards lifted = layout.run[column] & (bit(card + 1) - 1)
    cdef Cards left = layout.run[column] ^ lifted
    if s.hashed:
        s.cards_key ^= column_key(deck, layout, column, card)
    layout.run[column] = left
    layout.tails |= left & (0 - left)
    layout.heads &= ~lifted
    if has(layout.lids, card):
        layout.lids ^= bit(card)
        s.due = 1u << (MAX_TALON + column)
        if s.hashed:
            s.cards_key ^= column_key(deck, layout, column, UNKNOWN)
        note_progress(s)
    else:
        layout.empty |= (left == 0) << column
    return lifted


cdef inline void put_on_column(State* s, int deck, int card, Cards lifted, int column) noexcept nogil:
    cdef Layout* layout = &s.layouts[deck]
    cdef Cards run = layout.run[column]
    layout.heads |= 0 if run else bit(card)
    layout.tails = layout.tails & ~run | lifted & (0 - lifted)
    layout.run[column] = run | lifted
    layout.face_up |= lifted
    layout.empty &= ~(1 << column)
    if s.hashed:
        s.cards_key ^= column_key(deck, layout, column, card)


cdef inline void put_on_foundation(State* s, int deck, int card) noexcept nogil:
    cdef Layout* layout = &s.layouts[deck]
    layout.face_up &= ~bit(card)
    layout.tails &= ~bit(card)
    add_to_piles(s, card)
    s.played[s.turn] |= bit(card)
    s.score[s.turn] += 1
    if s.hashed:
        s.cards_key ^= played_key(s.turn, card)
    note_progress(s)
    if not (layout.face_up or layout.size or layout.unseen):
        s.ending = WENT_OUT


cdef inline bint turn_stock(State* s, Layout* layout) noexcept nogil:
    """Turn the next cards onto the waste. Returns whether there were any."""
    cdef int place, start = layout.waste
    if start == layout.size:
        if not start or layout.pass_number == s.rules.passes:
            return False
        layout.pass_number += s.rules.passes != 0
        start = 0
    layout.waste = min(start + s.rules.draw, layout.size)
    if layout.unknown:
        for place in range(start, layout.waste):
            s.due |= (layout.talon[place] == UNKNOWN) << place
    return True


cdef inline bint may_keep_turn(const State* s) noexcept nogil:
    return s.rules.mode == ONE_DECK or s.rules.offers


cdef inline void pass_unless_playable(State* s) noexcept nogil:
    """The mover keeps the turn if the card just turned can be played."""
    cdef Layout* layout = mover(s)
    if not waste_top(layout) & (s.wanted | placeable(layout)) or s.rules.offers and is_blocked(s):
        s.turn = seat_after(s, s.turn)
    else:
        s.offered = s.rules.offers


cdef inline void end_turn(State* s, int deck) noexcept nogil:
    if s.offered:  # the card is declined
        s.offered, s.turn = False, seat_after(s, s.turn)
        return
    cdef bint turned = turn_stock(s, &s.layouts[deck])
    if s.rules.mode == RACE:
        s.idle[s.turn] += s.idle[s.turn] < MAX_IDLE
        return
    s.idle[0] += 1
    if not (turned and may_keep_turn(s)):
        s.turn = seat_after(s, s.turn)
    elif not s.due:
        pass_unless_playable(s)


cdef inline void ask_next_racer(State* s) noexcept nogil:
    """A race has no turns. To look ahead we take everyone who is not done to move at one pace."""
    s.turn = seat_after(s, s.turn)
    while has(s.done, s.turn):
        s.turn = seat_after(s, s.turn)


cdef inline void move_cards(State* s, Move move) noexcept nogil:
    cdef int deck = deck_of(s, s.turn)
    cdef int card = move >> 3
    cdef Cards lifted = bit(card)
    if s.layouts[deck].face_up & lifted:
        lifted = take_from_column(s, deck, card)
    else:
        take_from_waste(s, deck)
    if move & 7 == FOUNDATION:
        put_on_foundation(s, deck, card)
    else:
        put_on_column(s, deck, card, lifted, move & 7)


cdef inline void make_move(State* s, Move move) noexcept nogil:
    """Make a legal move."""
    s.due_deck = deck_of(s, s.turn)
    if move < END:
        move_cards(s, move)
    else:
        if move == END:
            end_turn(s, s.due_deck)
        else:
            s.done |= 1 << s.turn
        if is_blocked(s):
            s.ending = BLOCKED
    if s.rules.mode == RACE and not s.ending:
        ask_next_racer(s)


cdef inline void reveal(State* s, int card) noexcept nogil:
    """Show the first place that is due. The card must be one of that layout's unseen cards."""
    cdef int deck = s.due_deck
    cdef Layout* layout = &s.layouts[deck]
    cdef int place = lowest(s.due)
    cdef int column = place - MAX_TALON
    s.due &= s.due - 1
    layout.unseen ^= bit(card)
    if column < 0:
        layout.talon[place] = card
        layout.unknown -= 1
        if s.hashed:
            s.cards_key ^= fact_key(3, deck, card, place)
        if may_keep_turn(s) and s.idle[0] and not s.due:  # idle tells `end` from a waste move
            pass_unless_playable(s)
        return
    if s.hashed:
        s.cards_key ^= column_key(deck, layout, column, UNKNOWN)
    layout.hidden[column] -= 1
    layout.lids |= bit(card) if layout.hidden[column] else 0
    put_on_column(s, deck, card, bit(card), column)
