# The inputs that look ahead: how far each card gets by the outlook, and the order in which the stocks come.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy, memset

from dsai._core.machine.processor cimport Path
from dsai._core.net.inputs cimport (
    ALONE_ROWS, BLOCK, DIG_ROWS, REACH_INPUTS, REACH_ROWS, HEIGHT_INPUTS, HEIGHT_ROWS, HELPED_ROWS, LEFT_ROWS,
    ORDER_INPUTS, ORDER_ROWS, OUTLOOK_INPUTS, ROLES, STUCK_ROWS, Block, Description, size_class, tally,
)
from dsai._core.net.outlook cimport Outlook, Reach, chain, look_together
from dsai._core.rules.cards cimport ACES, CLUBS, DECK, Cards, count
from dsai._core.rules.state cimport MAX_PLAYERS, Layout, State, deck_of, seat_after


cdef inline void describe_reaches(
    const State* s, int seats, Description* description, Path path
) noexcept nogil:
    """What the outlook makes of each card, and the piles that it leaves."""
    cdef const Outlook* outlooks = description.outlooks
    cdef Cards high = s.piles[0] | look_together(s, seats, description.outlooks), low = DECK
    cdef Cards theirs, theirs_alone, theirs_helped, heads, inner, left, movers
    cdef Cards far[3]
    cdef const Layout* layout
    cdef const Reach* alone
    cdef const Reach* helped
    cdef Block* block
    cdef uint8_t roles[64]
    cdef uint8_t goals[64]
    cdef uint16_t reaches[64]
    cdef int seat, other, i, top
    for seat in range(seats):
        low &= s.piles[s.rules.decks - 1] | s.played[seat] | outlooks[seat].helped.up
    low = chain(ACES, low)
    far[0] = ~((high << 4 | ACES) & ~high | (low << 4 | ACES) & ~low)
    far[1] = far[0] & far[0] << 4
    far[2] = far[1] & far[1] << 8
    for seat in range(seats):
        block, layout = &description.blocks[seat], &s.layouts[deck_of(s, seat)]
        alone, helped = &outlooks[seat].alone, &outlooks[seat].helped
        theirs = theirs_alone = theirs_helped = 0
        for other in range(seats):
            if other != seat:
                theirs |= ~s.played[other]
                theirs_alone |= outlooks[other].alone.up
                theirs_helped |= outlooks[other].helped.up
        heads, inner, left = layout.heads, layout.face_up & ~layout.heads, ~helped.up
        movers = heads | block.talon
        tally([layout.unseen, block.talon, inner, layout.lids, block.deep_lids, heads & ~layout.lids,
               movers & helped.moved | inner & helped.bare, movers & alone.moved | inner & alone.bare],
              [1, 2, 5, 8, 3, 14, 1, 1], 8, roles, path)
        tally([~alone.up, left, left & far[0], left & far[1], left & far[2], theirs, theirs_helped,
               theirs_alone, theirs_helped & low], [6, 6, 6, 6, 6, 1, 1, 1, 2], 9, goals, path)
        tally([helped.up, alone.up, theirs & ~(low << 4)], [36, 36, 108], 3, block.stakes, path)
        for i in range(64):
            reaches[i] = <uint16_t>(REACH_ROWS - 1 + ROLES * goals[i] + roles[i]) & -<uint16_t>(roles[i] != 0)
        memcpy(description.inputs + BLOCK * seat + REACH_INPUTS, reaches, 2 * 52)
        for i in range(4):
            top = count(high & CLUBS << i)
            description.inputs[BLOCK * seat + HEIGHT_INPUTS + i] = (
                HEIGHT_ROWS + (top * (top + 1) >> 1) + count(low & CLUBS << i))


cdef inline int outlook_lead(const int* scores, const int* digs, int seat, int seats) noexcept nogil:
    """A seat's lead at the end of an outlook, and whether it or another turns a card on the way."""
    cdef int other, best = 0, theirs = 0
    for other in range(seats):
        if other != seat:
            best, theirs = max(best, scores[other]), theirs | digs[other]
    return 4 * (min(max(scores[seat] - best, -12), 12) + 12) + 2 * (digs[seat] > 0) + (theirs > 0)


cdef inline void describe_outlooks(const State* s, int seats, Description* description) noexcept nogil:
    cdef int scores[2][MAX_PLAYERS]
    cdef int digs[2][MAX_PLAYERS]
    cdef Cards freed[2][MAX_PLAYERS]
    cdef const Reach* reach
    cdef uint16_t* inputs
    cdef Cards talon
    cdef int seat, k
    for seat in range(seats):
        for k in range(2):
            reach = &description.outlooks[seat].helped if k else &description.outlooks[seat].alone
            freed[k][seat] = reach.up | reach.moved
            scores[k][seat] = s.score[seat] + count(reach.up)
            digs[k][seat] = count(freed[k][seat] & s.layouts[deck_of(s, seat)].lids)
    for seat in range(seats):
        inputs, talon = description.inputs + BLOCK * seat + OUTLOOK_INPUTS, description.blocks[seat].talon
        inputs[0] = ALONE_ROWS + outlook_lead(scores[0], digs[0], seat, seats)
        inputs[1] = HELPED_ROWS + outlook_lead(scores[1], digs[1], seat, seats)
        inputs[2] = (LEFT_ROWS + 4 * size_class(52 - scores[1][seat])
                     + min(scores[1][seat] - scores[0][seat], 3))
        inputs[3] = DIG_ROWS + 8 * digs[0][seat] + digs[1][seat]
        inputs[4] = (STUCK_ROWS + 8 * min(count(talon & ~freed[1][seat]), 11)
                     + min(count(talon & ~freed[0][seat] & freed[1][seat]), 7))


cdef inline void describe_order(const State* s, int seats, Description* description) noexcept nogil:
    """For each stock card, whether the card below it in its suit and a rival's copy come sooner or later."""
    cdef uint8_t theirs[4 + 64]  # the soonest rival's turn, less 1, so that "never" is the latest
    cdef uint16_t orders[64]
    cdef const Block* block
    cdef uint8_t mine, below, turn, order, wait
    cdef int seat, other, i
    for seat in range(seats):
        memset(theirs, 255, sizeof(theirs))
        for other in range(seats):
            block, wait = &description.blocks[other], turns_to_wait(s, other, seats)
            if other != seat:
                for i in range(4, 4 + 64):
                    turn = <uint8_t>(block.waits[i] - 1 + wait) | -<uint8_t>(block.waits[i] == 0)
                    theirs[i] = min(theirs[i], turn)
        block, wait = &description.blocks[seat], turns_to_wait(s, seat, seats)
        for i in range(64):
            mine, below = block.waits[4 + i], block.waits[i]
            turn = mine - 1 + wait
            order = (block.stakes[i] + 9 * ((below != 0) + (below > mine) + (below > <uint8_t>(mine + 4)))
                     + 3 * ((theirs[i] != 255) + (theirs[i] < turn))
                     + (theirs[4 + i] != 255) + (theirs[4 + i] < turn))
            orders[i] = <uint16_t>(ORDER_ROWS + order) & -<uint16_t>(mine != 0)
        memcpy(description.inputs + BLOCK * seat + ORDER_INPUTS, orders, 2 * 52)


cdef inline bint may_be_offered(const State* s) noexcept nogil:
    return s.rules.offers and s.due and s.idle[0]


cdef inline int turns_to_wait(const State* s, int seat, int seats) noexcept nogil:
    """Until a turned card is named, the turn counts as passed, as it is under the standard rules."""
    cdef int turn = seat_after(s, s.turn) if may_be_offered(s) else s.turn
    return seat - turn + seats * (seat < turn)
