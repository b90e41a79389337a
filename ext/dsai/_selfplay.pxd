from dsai._judge cimport Judge
from dsai._net cimport Net
from dsai._plans cimport Plan
from dsai._random cimport Random
from dsai._state cimport Rules, State

cdef enum:
    MAX_STEPS = 2048  # a longer game is cut short, and the net's own value stands in for its result

cdef struct Step:
    State state
    bint strays  # the move made here is not one that the net stands for, so nothing is learned from it


cdef class SelfPlay:
    cdef readonly Net net
    cdef Net past  # an earlier version, as an opponent
    cdef Judge judge, past_judge
    cdef Random random
    cdef Step steps[MAX_STEPS]  # the last game, with a step for each choice and for each turning of cards
    cdef float* habit_gradient  # must be set for a game that is `learning`

    cdef int play(self, Rules rules, bint cut, int opponent, bint learning) noexcept nogil
    cdef bint move(self, State* s, const Plan* plans, int n, int player, bint learning) noexcept nogil
    cdef void imitate(
        self, const State* s, const Plan* plans, int n, const float* worths, int best
    ) noexcept nogil
