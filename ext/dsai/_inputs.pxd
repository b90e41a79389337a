# What the net is told about a position: a fixed list of inputs, each the number of a first-layer row.
#
# No input names a suit, and a card is described by its distance from the piles rather than its rank.
# So what is learned of one suit and height holds for all. A weights file depends on every number here.

from libc.stdint cimport uint8_t, uint16_t

from dsai._cards cimport Cards
from dsai._state cimport MAX_PLAYERS, Layout, State

cdef extern from "vectors.h":
    enum:
        BLOCK
        SUIT_INPUTS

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

cdef enum:  # the rows of one side; the viewer's come first, and all other seats share the second lot
    PLACE_ROWS = 0
    TIE_ROWS = PLACE_ROWS + SPOTS * PLACES
    COLUMN_ROWS = TIE_ROWS + ROUGH_SPOTS * TIES
    HIDDEN_ROWS = COLUMN_ROWS + 7 * 33
    TALON_ROWS = HIDDEN_ROWS + 22
    UNKNOWN_ROWS = TALON_ROWS + 25
    STOCK_ROWS = UNKNOWN_ROWS + 25
    SCORE_ROWS = STOCK_ROWS + 25
    PASS_ROWS = SCORE_ROWS + 53
    TURN_ROWS = PASS_ROWS + 10
    READY_ROWS = TURN_ROWS + 12
    RACE_ROWS = READY_ROWS + 24
    SIDE_ROWS = RACE_ROWS + 9

cdef enum:  # row 0 is "nothing"
    PILE_ROWS = 1 + 2 * SIDE_ROWS
    BLOCK_ROWS = PILE_ROWS + 105
    LEAD_ROWS = BLOCK_ROWS + 12 * 7 * 2
    RULE_ROWS = LEAD_ROWS + 41
    BIAS_ROW = RULE_ROWS + 12
    ROWS = BIAS_ROW + 1

cdef struct Spots:  # how each card stands to the piles; kept between positions, as few moves change it
    Cards piles[MAX_PLAYERS]
    int decks
    uint8_t distance[56]
    uint16_t place_row[56]
    uint16_t tie_row[56]
    uint16_t pile_row[4]

cdef struct Sight:  # one viewer's inputs, and what they were made from, so that only changes cost time
    uint16_t inputs[MAX_PLAYERS * BLOCK]
    Layout layouts[MAX_PLAYERS]
    int ends_left[MAX_PLAYERS]
    Spots spots


cdef void describe(const State* s, int viewer, Sight* sight) noexcept nogil
