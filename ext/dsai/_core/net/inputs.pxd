# What the net is told about a position: a block of inputs for each seat, each naming a first-layer row.
#
# No input names a suit or a seat, and a card is described by its distance from the piles rather than its
# rank. So what is learned of one holds for all. A weights file depends on every number here.

from libc.stdint cimport uint8_t, uint16_t

from dsai._core.rules.cards cimport Cards
from dsai._core.rules.state cimport MAX_PLAYERS, Layout, State

cdef extern from "net/vectors.h":
    enum:
        BLOCK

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
    ROWS = TURN_ROWS + 12

cdef struct Spots:  # how each card stands to the piles
    Cards piles[MAX_PLAYERS]
    Cards further[2]  # the cards more than 0 and more than 2 steps from going up
    uint8_t exact[64]
    uint8_t rough[64]

cdef struct Block:  # what one seat's inputs were made from, so that only changes cost time
    uint8_t places[64]  # of the cards that are not in the talon
    uint8_t ties[64]
    Layout layout
    Cards talon
    int ends_left

cdef struct Sight:
    uint16_t inputs[MAX_PLAYERS * BLOCK]
    Spots spots
    Block blocks[MAX_PLAYERS]


cdef void describe(const State* s, const Sight* before, Sight* sight, bint with_avx2) noexcept nogil
