# What all searches share: the root, the limits, and the report on each plan.

from libc.stdint cimport int64_t

from dsai._core.net.evaluator cimport Evaluator, Memo, Value
from dsai._core.net.layers cimport Net
from dsai._core.rules.plans cimport MAX_PLANS, Plan
from dsai._core.rules.random cimport Random
from dsai._core.rules.state cimport State

cdef struct Verdict:
    Value value
    float error  # the standard error of `value.win`
    float rank  # the plan with the highest is played


cdef class Search:
    cdef Evaluator evaluator  # its `calls` are the nodes that limits speak of
    cdef Memo* memory
    cdef Net net  # the one that the memory speaks of
    cdef Random random
    cdef State root
    cdef int seat  # to move at the root
    cdef int count
    cdef Plan plans[MAX_PLANS]
    cdef Verdict verdicts[MAX_PLANS]  # one plan deep at first, and good at any moment after
    cdef int depth, max_depth
    cdef int64_t max_nodes
    cdef double deadline, next_poll
    cdef int steps_to_clock
    cdef bint halted, running
    cdef public bint stopped  # set from any thread; the owner clears it
    cdef object interruption

    cdef void think(self) noexcept nogil
    cdef bint must_stop(self) noexcept nogil
    cdef void poll_signals(self) noexcept nogil
