from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.string cimport memset

from dsai._core.rules.moves cimport END
from dsai._core.rules.plans cimport Plan, moves_cards
from dsai._core.rules.state cimport MAX_PLAYERS, State

cdef enum:
    ENTRIES = 1 << 17
    FIRST_ENTRIES = 1 << 10
    ANY_TIME = 1 << 20  # as a number of `end` moves

cdef struct Entry:
    uint64_t key
    double low, high
    Plan best

cdef struct Solver:
    uint64_t salt  # a new one empties the table
    int64_t steps  # that are left; below 0, the solver has given up and its answer means nothing
    int seat
    bint is_plain  # without the bounds, to check them
    int size, stores  # the table in use doubles as it fills, so that a short search stays in the cache
    int16_t history[MAX_PLAYERS][END]  # for each seat and move, how it has done of late
    Entry table[ENTRIES]


cdef inline void empty_table(Solver* solver) noexcept nogil:
    """The salt leaves the bits of the index alone, so that a search repeats whatever came before."""
    solver.salt, solver.size, solver.stores = solver.salt + ENTRIES, FIRST_ENTRIES, 0
    memset(solver.history, 0, sizeof(solver.history))


cdef inline int ends_after(int ends, Plan plan) noexcept nogil:
    return ends - (ends != ANY_TIME and not moves_cards(plan))


cdef double solve(Solver* solver, State* s, int ends, double alpha, double beta) noexcept nogil
