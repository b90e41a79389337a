# The value net. docs/training.md says how it is built and trained.

from libc.stdint cimport int16_t, int32_t, uint64_t

from dsai._core.net.policy cimport POLICY_WEIGHTS
from dsai._core.net.inputs cimport ROWS, Description
from dsai._core.rules.state cimport MAX_PLAYERS, State

cdef extern from "net/vectors.h" nogil:
    enum:
        WIDTH
        PAIRS
        HIDDEN
        SHARED
        UNIT
    ctypedef int16_t Row[2][PAIRS]
    ctypedef int16_t Sums[5][WIDTH]
    ctypedef int16_t Pooled[PAIRS]
    int sum_of_input(int index)

cdef enum:  # each seat's outputs
    WIN  # the log of its expected result, give or take a constant that all seats share
    DRAW  # the log-odds that it shares the win
    GAIN  # how much its lead will still grow, in units of GAIN_UNIT cards
    OUTPUTS = 8  # the rest are spare, and make a whole vector

cdef enum:
    GAIN_UNIT = 8
    FINE_UNIT = 1024  # 1.0 after the first layer; in biases and outputs 1.0 is its square

cdef struct Weights:  # a weights file holds these very bytes, little-endian
    int16_t rows[ROWS][2][PAIRS]
    int16_t from_own[PAIRS >> 1][HIDDEN][2]  # a seat's hidden units read its own pooled products,
    int16_t from_all[PAIRS >> 1][HIDDEN][2]  # and the sum of all the seats'
    int16_t output[HIDDEN >> 1][OUTPUTS][2]
    int32_t hidden_bias[HIDDEN]
    int32_t output_bias[OUTPUTS]
    float policy[POLICY_WEIGHTS]

cdef struct View:  # all that the net made of one position
    int16_t sums[MAX_PLAYERS][5][WIDTH]
    int16_t pooled[MAX_PLAYERS][PAIRS]
    int16_t hidden[MAX_PLAYERS][HIDDEN]
    int32_t outputs[MAX_PLAYERS][OUTPUTS]
    int16_t all_pooled[PAIRS]
    Description description


cdef class Net:
    cdef Weights* weights
    cdef void* memory
    cdef uint64_t serial  # new whenever the weights change


cdef inline void* on_cache_line(void* memory) noexcept nogil:
    """The first address from here on where a cache line starts. Vectors that span two are slow."""
    return <void*>((<size_t>memory + 63) & ~<size_t>63)


cdef inline float output(const View* view, int seat, int which) noexcept nogil:
    return <float>view.outputs[seat][which] / <float>(FINE_UNIT * FINE_UNIT)


cdef void run_net(const Weights* weights, const State* s, const View* before, View* view) noexcept nogil
