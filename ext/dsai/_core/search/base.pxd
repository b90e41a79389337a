# What all searches share: the root, the limits, and the report on each plan.

from libc.stdint cimport int64_t, uint64_t

from dsai._core.net.evaluator cimport Evaluator, Memo, Value
from dsai._core.rules.plans cimport MAX_PLANS, Plan
from dsai._core.rules.random cimport Random
from dsai._core.rules.state cimport State

cdef struct RootPlan:
    Value value
    float error  # the standard error of `value.win`
    float gap_error  # and that of its gap to the best plan's, or -1 if the search cannot tell
    double rank  # the plan with the highest is played
    int visits
    bint exact  # whether `value.win` is proved

cpdef enum:  # what a search is for
    FOR_VALUES  # of every plan
    FOR_MORE  # the same, going on from the last search, which was of this very position
    FOR_MOVE  # only the best plan matters
    FOR_GAME  # and it may go on from the search for the move before

cdef enum:
    NO_PLAN = -1


cdef class Memory:
    cdef Memo* memos


cdef class Search:
    cdef Evaluator evaluator  # its `calls` are the nodes that limits speak of
    cdef public Memory memory  # searches in several threads may share one
    cdef public int thread, threads  # which of them this is, from 0, and how many there are
    cdef uint64_t subject  # of the last search: its net and seed, and its position or a game's rules
    cdef int purpose
    cdef bint early  # whether it may stop once more search is unlikely to change the move
    cdef float sharpness  # the evaluator's
    cdef bint keeps_values  # whether it holds the last search's values itself, when it goes on from it
    cdef bint goes_on  # whether the last search had the same subject, and this one may build on it
    cdef Random random
    cdef State root
    cdef int seat  # to move at the root
    cdef int count
    cdef Plan plans[MAX_PLANS]
    cdef RootPlan results[MAX_PLANS]  # one plan deep at first, and good at any moment after
    cdef int depth, max_depth
    cdef int64_t max_nodes
    cdef double start, deadline, next_poll
    cdef int steps_to_clock
    cdef bint halted, running
    cdef public bint stopped  # set from any thread; the owner clears it
    cdef object interruption

    cdef void think(self) noexcept nogil
    cdef int favourite(self, const State* s) noexcept nogil
    cdef tuple line(self, const State* start, Plan plan)
    cdef double share_used(self) noexcept nogil
    cdef double seconds_left(self) noexcept nogil
    cdef bint must_stop(self) noexcept nogil
    cdef void poll_signals(self) noexcept nogil
