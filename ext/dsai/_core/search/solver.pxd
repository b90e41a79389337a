# The solver: alpha-beta to the very end of the game, over every card that can be turned.
#
# It needs no evaluator, so its steps are many times quicker than the main search's. Values are one seat's
# chance when all the others play against it. It gives up when its steps run out, and a later call finds
# in the table what was finished.

from libc.stdint cimport int64_t, uint64_t

from dsai._core.rules.cards cimport Cards, count, lowest
from dsai._core.rules.moves cimport END, reveal
from dsai._core.rules.plans cimport MAX_PLANS, Plan, make_plan, moves_cards, sensible_plans
from dsai._core.rules.random cimport mix
from dsai._core.rules.state cimport State, copy_state, result, state_key

cdef enum:
    BOUNDS = 1 << 17
    MAX_PLY = 300
    ANY_TIME = 1 << 20  # as a number of `end` moves

cdef struct Bounds:
    uint64_t key
    double low, high
    Plan best

cdef struct Solver:
    uint64_t salt  # a new one empties the table
    int64_t steps  # that are left; below 0, the solver has given up and its answer means nothing
    int seat
    Bounds table[BOUNDS]


cdef inline double solve(
    Solver* solver, State* s, int ends, int ply, double alpha, double beta
) noexcept nogil:
    """The chance, or a bound on it outside the window, counting only a result within so many `end` moves.

    It uses up `s`.
    """
    cdef Plan plans[MAX_PLANS]
    cdef int n = 0
    # 1. Play the moves that are forced.
    while ends >= 0 and not (s.ending or s.due):
        n = sensible_plans(s, plans)
        if n > 1:
            break
        ends = ends_after(ends, plans[0])
        make_plan(s, plans[0])
        solver.steps -= 1
    if ends < 0 or s.ending:
        return result(s, solver.seat) if ends >= 0 else 0
    solver.steps = solver.steps - 3 if ply < MAX_PLY else -1
    if solver.steps < 0:
        return 0

    # 2. The table may settle it.
    cdef uint64_t key = state_key(s) ^ mix(solver.salt + 4 * ends + solver.seat)
    cdef Bounds* entry = &solver.table[key % BOUNDS]
    cdef Bounds known = entry[0] if entry.key == key else Bounds(key, 0, 1, END + 2)
    if known.low >= beta or known.low == known.high:
        return known.low
    if known.high <= alpha:
        return known.high

    # 3. Search, and keep what that showed.
    cdef double value
    if s.due:
        value = solve_chance(solver, s, ends, ply, alpha, beta)
    else:
        value = solve_choice(solver, s, ends, ply, alpha, beta, plans, n, &known.best)
    if solver.steps >= 0:
        known.low = value if value > alpha else known.low
        known.high = value if value < beta else known.high
        entry[0] = known
    return value


cdef inline int ends_after(int ends, Plan plan) noexcept nogil:
    return ends - (ends != ANY_TIME and not moves_cards(plan))


cdef inline double solve_choice(
    Solver* solver, const State* s, int ends, int ply, double alpha, double beta, Plan* plans, int n,
    Plan* best
) noexcept nogil:
    cdef State child
    cdef bint ours = s.turn == solver.seat
    cdef double value, best_value = -1 if ours else 2
    cdef int i
    for i in range(n):  # they come with cards going up first and `end` last, which is hard to better
        if plans[i] == best[0]:
            plans[0], plans[i] = plans[i], plans[0]
    for i in range(n):
        copy_state(&child, s)
        make_plan(&child, plans[i])
        value = solve(solver, &child, ends_after(ends, plans[i]), ply + 1, alpha, beta)
        if (value > best_value) if ours else (value < best_value):
            best_value, best[0] = value, plans[i]
        alpha, beta = max(alpha, value) if ours else alpha, beta if ours else min(beta, value)
        if alpha >= beta or solver.steps < 0:
            break
    return best_value


cdef inline double solve_chance(
    Solver* solver, const State* s, int ends, int ply, double alpha, double beta
) noexcept nogil:
    """It stops once the cards that are left cannot bring the mean into the window."""
    cdef State child
    cdef Cards cards = s.layouts[s.due_deck].unseen
    cdef int n = count(cards)
    cdef double value, low, high, total = 0
    while cards and solver.steps >= 0:
        copy_state(&child, s)
        reveal(&child, lowest(cards))
        cards &= cards - 1
        low, high = n * alpha - total - count(cards), n * beta - total
        value = solve(solver, &child, ends, ply + 1, max(low, 0), min(high, 1))
        total += value
        if value <= low:
            return min((total + count(cards)) / n, alpha)
        if value >= high:
            return max(total / n, beta)
    return total / n
