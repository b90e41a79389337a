from dsai._core.net.evaluator cimport Evaluator
from dsai._core.net.layers cimport Net
from dsai._core.rules.plans cimport Plan
from dsai._core.rules.random cimport Random
from dsai._core.rules.state cimport Rules, State

cdef enum:
    MAX_STEPS = 2048  # a longer game is cut short, and the net's own value stands in for its result

cdef struct Step:
    State state
    bint strays  # the move made here is not one that the net stands for, so nothing is learned from it


cdef class SelfPlay:
    cdef readonly Net net
    cdef Net past  # an earlier version, as an opponent
    cdef Evaluator evaluator, past_evaluator
    cdef Random random
    cdef bint is_decided  # by the net, at the last choice
    cdef Step steps[MAX_STEPS]  # the last game, with a step for each choice and for each turning of cards
    cdef float* policy_gradient  # must be set for a game that is `learning`

    cdef int play(self, Rules rules, int opponent, bint learning) noexcept nogil
    cdef bint move(self, State* s, const Plan* plans, int n, int player, bint learning) noexcept nogil
    cdef void imitate(
        self, const State* s, const Plan* plans, int n, const float* utilities, int best
    ) noexcept nogil
