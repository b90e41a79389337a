# The value net. docs/strength.md says how it is built and trained.

from libc.stdint cimport int16_t, int32_t, uint16_t

from dsai._habits cimport HABITS
from dsai._inputs cimport BLOCK, ROWS, Sight
from dsai._state cimport MAX_PLAYERS, State

cdef extern from "vectors.h" nogil:
    enum:
        WIDTH
        PAIRS
        HIDDEN
        UNIT
    ctypedef uint16_t Row[PAIRS]
    ctypedef int16_t Sum[WIDTH]
    int sum_of_input(int index)

cdef enum:  # the outputs
    WIN  # the log-odds of the viewer's expected result
    DRAW  # the log-odds that the viewer shares the win
    GAIN  # how much the viewer's lead will still grow, in units of GAIN_UNIT cards
    OUTPUTS = 4  # one to spare makes a whole vector

cdef enum:
    GAIN_UNIT = 8
    HIDDEN_UNIT = 1024

cdef struct Weights:  # a weights file holds these very bytes, little-endian
    uint16_t rows[ROWS][PAIRS]
    int16_t hidden[PAIRS >> 1][HIDDEN][2]
    float hidden_bias[HIDDEN]
    float output[HIDDEN][OUTPUTS]
    float output_bias[OUTPUTS]
    float habits[HABITS]

cdef struct View:  # the last position that one seat looked at. All zeros is a good start
    int16_t sums[5][WIDTH]  # of its inputs' rows: for each suit, and for the table as a whole
    uint16_t inputs[MAX_PLAYERS * BLOCK]
    int16_t pooled[PAIRS]
    float hidden[HIDDEN]
    float outputs[OUTPUTS]
    Sight sight


cdef class Net:
    cdef Weights* weights
    cdef void* memory


cdef void run_net(const Weights* weights, View* view, const State* s, int viewer) noexcept nogil
