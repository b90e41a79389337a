from libc.stdint cimport uint64_t

from dsai._core.net.evaluator cimport Evaluator
from dsai._core.net.layers cimport Net
from dsai._core.rules.plans cimport Plan
from dsai._core.rules.random cimport Random
from dsai._core.rules.state cimport Rules, State

cdef enum:
    MAX_STEPS = 2048  # a longer game is cut short, and the net's own value stands in for its result

cdef struct Look:  # what a search made of one plan
    float win
    float visits
    float played  # 1 or 0

cdef struct Step:
    State state
    bint strays  # the move made here is not one that the net stands for, so nothing is learned from it
    const Look* looks  # NULL, or one for each plan of the choice that was made here


cdef class SelfPlay:
    cdef readonly Net net
    cdef Net past  # an earlier version, as an opponent
    cdef Evaluator evaluator, past_evaluator
    cdef Random random
    cdef bint is_decided  # by the net, at the last choice
    cdef Step steps[MAX_STEPS]  # the last game, with a step for each choice and for each turning of cards
    cdef float* habit_gradient  # must be set for a game that is `learning`

    cdef int play(self, Rules rules, int opponent, bint learning) noexcept nogil
    cdef int replay(self, Rules rules, uint64_t number, const Look* looks, int size) noexcept nogil
    cdef bint move(self, State* s, const Plan* plans, int n, int player, bint learning) noexcept nogil
    cdef void imitate(
        self, const State* s, const Plan* plans, int n, const float* worths, int best
    ) noexcept nogil
