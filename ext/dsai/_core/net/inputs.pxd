# What the net is told about a position: a block of inputs for each seat, each naming a first-layer row.
#
# No input names a suit or a seat, and a card is described by its distance from the piles rather than its
# rank. So what is learned of one holds for all. A weights file depends on every number here.

from libc.stdint cimport uint8_t, uint16_t

from dsai._core.machine.processor cimport PORTABLE, WIDE, Path
from dsai._core.net.outlook cimport Outlook
from dsai._core.rules.cards cimport Cards
from dsai._core.rules.state cimport MAX_PLAYERS, Layout, State

cdef extern from "net/vectors.h" nogil:
    void tally_wide(const Cards* sets, const uint8_t* worths, int n, uint8_t* tallies)
    void tally_vectors(const Cards* sets, const uint8_t* worths, int n, uint8_t* tallies)
    void tally_portable(const Cards* sets, const uint8_t* worths, int n, uint8_t* tallies)
    enum:
        BLOCK

cdef enum:  # a seat's block. Its first inputs say where each card is
    TIE_INPUTS = 52
    PILE_INPUTS = 104
    CHAIN_INPUTS = 108
    REACH_INPUTS = 112
    ORDER_INPUTS = 164
    HEIGHT_INPUTS = 216
    COLUMN_INPUTS = 224
    LAYOUT_INPUTS = 231
    SEAT_INPUTS = 235
    OUTLOOK_INPUTS = 241

cdef enum:  # where a card is
    UNSEEN = 1  # + 4 classes by how likely it is to be in the stock
    ON_WASTE = 5  # + 1 for the card under the top
    COMING = 7  # + 7 classes by the `end` moves until it is on top
    OUT_OF_STEP = 14  # + 2 classes: drawing three skips it
    LOST_IN_WASTE = 16  # there is no pass left
    TOO_LATE = 17  # the game blocks before it comes, unless someone makes progress
    IN_COLUMN = 18  # + 10 classes by what covers it, times 4 by what it lies on
    PLACES = 58

cdef enum:
    SPOTS = 24  # 8 distances from a pile, times who else wants that pile
    ROUGH_SPOTS = 6
    TIES = 128  # a card's ties to those that it could lie on or under

cdef enum:  # how far a card gets, by the outlook
    GOALS = 6  # it goes up alone, or with help, or is left 4 distances from a pile
    ROLES = 16  # where it is, and whether it can be moved or uncovered
    RIVALS = 6  # what becomes of the others' copies

cdef enum:  # row 0 is "nothing"
    PLACE_ROWS = 1
    TIE_ROWS = PLACE_ROWS + SPOTS * PLACES
    PILE_ROWS = TIE_ROWS + ROUGH_SPOTS * TIES
    CHAIN_ROWS = PILE_ROWS + 105
    COLUMN_ROWS = CHAIN_ROWS + 125
    HIDDEN_ROWS = COLUMN_ROWS + 7 * 25
    TALON_ROWS = HIDDEN_ROWS + 22
    STOCK_ROWS = TALON_ROWS + 25
    READY_ROWS = STOCK_ROWS + 49
    SCORE_ROWS = READY_ROWS + 24
    LEAD_ROWS = SCORE_ROWS + 53
    BLOCK_ROWS = LEAD_ROWS + 41
    RULE_ROWS = BLOCK_ROWS + 12 * 7 * 2
    TURN_ROWS = RULE_ROWS + 3 * 4 * 4
    REACH_ROWS = TURN_ROWS + 12  # the first architecture ends here
    ORDER_ROWS = REACH_ROWS + GOALS * ROLES * RIVALS
    HEIGHT_ROWS = ORDER_ROWS + 36 * 6
    ALONE_ROWS = HEIGHT_ROWS + 105
    HELPED_ROWS = ALONE_ROWS + 25 * 4
    LEFT_ROWS = HELPED_ROWS + 25 * 4
    DIG_ROWS = LEFT_ROWS + 16 * 4
    STUCK_ROWS = DIG_ROWS + 8 * 8
    OFFER_ROWS = STUCK_ROWS + 12 * 8
    ROWS = OFFER_ROWS + 3 * 4

cdef struct Spots:  # how each card stands to the piles
    Cards piles[MAX_PLAYERS]
    Cards further[2]  # the cards more than 0 and more than 2 steps from going up
    uint8_t exact[64]
    uint8_t rough[64]

cdef struct Block:  # what one seat's inputs were made from, so that only changes cost time
    uint8_t places[64]  # of the cards that are not in the talon
    uint8_t ties[64]
    uint8_t stakes[64]  # whether a card can go up, and has to race for it
    uint8_t waits[4 + 64]  # after 4 of nothing: 0, or 4 times one more than the turns until it is on top
    Layout layout
    Cards talon
    Cards deep_lids  # on three face-down cards or more
    int ends_left

cdef struct Description:
    uint16_t inputs[MAX_PLAYERS * BLOCK]
    Spots spots
    Block blocks[MAX_PLAYERS]
    Outlook outlooks[MAX_PLAYERS]


cdef inline void tally(
    const Cards* sets, const uint8_t* worths, int n, uint8_t* tallies, Path path
) noexcept nogil:
    if path == WIDE:
        tally_wide(sets, worths, n, tallies)
    elif path != PORTABLE:
        tally_vectors(sets, worths, n, tallies)
    else:
        tally_portable(sets, worths, n, tallies)


cdef inline int size_class(int n) noexcept nogil:
    """0 to 11, in steps that grow."""
    return min(n, 4) + (n > 5) + (n > 7) + (n > 11) + (n > 15) + (n > 20) + (n > 25) + (n > 30)


cdef void describe(
    const State* s, const Description* before, Description* description, Path path
) noexcept nogil
