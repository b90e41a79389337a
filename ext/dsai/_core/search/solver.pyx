"""The solver: alpha-beta to the very end of the game, over every card that can be turned.

It needs no evaluator, so its steps are many times quicker than the main search's. Values are one seat's
chance when all the others play against it. It gives up when its steps run out, and a later call finds
in the table what was finished.
"""

from libc.stdint cimport int16_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from dsai._core.machine.processor cimport PORTABLE, ForVectors, chosen_path, prefetch
from dsai._core.rules.board cimport Board
from dsai._core.rules.cards cimport Cards, count, has, lowest
from dsai._core.rules.moves cimport END, reveal
from dsai._core.rules.plans cimport MAX_PLANS, make_plan, moves_cards, plan_card, sensible_plans
from dsai._core.rules.random cimport mix
from dsai._core.rules.state cimport copy_state, mover, result, state_key
from dsai._core.search.bounds cimport secured_by_waiting

cdef enum:
    MAX_PLY = 300
    BEST_HISTORY = 1024
    HEAD_START = 128

cdef struct Window:
    double alpha, beta
    int ends  # only a result within so many `end` moves counts
    int ply
    bint has_changed  # whether a card has moved or come to light since the bounds were last worked out


cdef double solve(Solver* solver, State* s, int ends, double alpha, double beta) noexcept nogil:
    """The chance, or a bound on it outside the window. It uses up `s`."""
    return descend(solver, s, Window(alpha, beta, ends, 0, True), chosen_path != PORTABLE)


cdef inline double descend(Solver* solver, State* s, Window window, bint with_vectors) noexcept nogil:
    cdef double value
    if not with_vectors:
        return solve_portable(solver, s, window)
    solve_with_vectors(solver, s, window, &value)
    return value


cdef double solve_portable(Solver* solver, State* s, Window window) noexcept nogil:
    return solve_node(solver, s, window, False)


cdef ForVectors solve_with_vectors(Solver* solver, State* s, Window window, double* value) noexcept nogil:
    """The gain is from the bit instructions that came with AVX2."""
    value[0] = solve_node(solver, s, window, True)


cdef inline double solve_node(Solver* solver, State* s, Window window, bint with_vectors) noexcept nogil:
    cdef Plan plans[MAX_PLANS]
    cdef int n = 0
    # 1. Play the moves that are forced.
    while window.ends >= 0 and not (s.ending or s.due):
        n = sensible_plans(s, plans)
        if n > 1:
            break
        window.ends = ends_after(window.ends, plans[0])
        window.has_changed |= moves_cards(plans[0])
        make_plan(s, plans[0])
        solver.steps -= 1
    if window.ends < 0 or s.ending:
        return result(s, solver.seat) if window.ends >= 0 else 0
    solver.steps = solver.steps - 3 if window.ply < MAX_PLY else -1
    if solver.steps < 0:
        return 0

    # 2. The bounds or the table may settle it. While the one is worked out, the other comes from memory.
    cdef uint64_t key = state_key(s) ^ mix(4 * window.ends + solver.seat) ^ solver.salt
    cdef Entry* entry = &solver.table[key & solver.size - 1]
    cdef Entry known = Entry(key, 0, 1, END + 2)
    prefetch(entry)
    if not solver.is_plain and (window.has_changed or s.idle[0] > mover(s).size):  # or time runs short
        narrow(&known, s, solver.seat, window.ends)
    if known.low < known.high and entry.key == key:
        known = entry[0]
    if known.low >= window.beta or known.low == known.high:
        return known.low
    if known.high <= window.alpha:
        return known.high

    # 3. Search, and keep what that showed.
    cdef double value
    window.ply += 1
    if s.due:
        value = solve_chance(solver, s, window, with_vectors)
    else:
        value = solve_choice(solver, s, narrowed(window, &known), plans, n, &known.best, with_vectors)
        value = min(max(value, known.low), known.high)
    if solver.steps >= 0:
        known.low = value if value > window.alpha else known.low
        known.high = value if value < window.beta else known.high
        store(solver, &known)
    return value


cdef inline void store(Solver* solver, const Entry* entry) noexcept nogil:
    solver.table[entry.key & solver.size - 1] = entry[0]
    solver.stores += solver.size < ENTRIES
    if solver.stores > solver.size:  # with a copy in each half, every entry is found under the longer index
        memcpy(solver.table + solver.size, solver.table, solver.size * sizeof(Entry))
        solver.size *= 2


cdef inline void narrow(Entry* known, const State* s, int seat, int ends) noexcept nogil:
    cdef int other
    for other in range(s.rules.players):
        if other != seat:
            known.high = min(known.high, 1 - 0.5 * secured_by_waiting(s, other))
        elif ends == ANY_TIME:  # waiting may take longer than any other limit
            known.low = 0.5 * secured_by_waiting(s, seat)


cdef inline Window narrowed(Window window, const Entry* known) noexcept nogil:
    window.alpha, window.beta = max(window.alpha, known.low), min(window.beta, known.high)
    return window


cdef inline double solve_choice(
    Solver* solver, const State* s, Window window, Plan* plans, int n, Plan* best, bint with_vectors
) noexcept nogil:
    cdef State child
    cdef bint ours = s.turn == solver.seat
    cdef double value, best_value = -1 if ours else 2
    cdef int i, ends = window.ends
    put_in_order(solver, s, plans, n, best[0])
    for i in range(n):
        copy_state(&child, s)
        make_plan(&child, plans[i])
        window.ends, window.has_changed = ends_after(ends, plans[i]), moves_cards(plans[i])
        value = descend(solver, &child, window, with_vectors)
        if (value > best_value) if ours else (value < best_value):
            best_value, best[0] = value, plans[i]
        if ours:
            window.alpha = max(window.alpha, value)
        else:
            window.beta = min(window.beta, value)
        if solver.steps < 0:
            break
        if window.alpha >= window.beta:
            note_cutoff(solver.history[s.turn], plans, i)
            break
    return best_value


cdef inline void put_in_order(
    const Solver* solver, const State* s, Plan* plans, int n, Plan first
) noexcept nogil:
    """The table's plan, and then by history. Until that says otherwise: the waste, the columns, and `end`."""
    cdef int scores[MAX_PLANS]
    cdef int i, j, score
    cdef Plan plan
    for i in range(n):
        plan, j = plans[i], i
        if plan == first:
            score = 2 * BEST_HISTORY
        elif moves_cards(plan):
            score = HEAD_START * (3 - has(mover(s).face_up, plan_card(plan)))
            score += solver.history[s.turn][plan & 511]
        else:
            score = 0
        while j and scores[j - 1] < score:
            plans[j], scores[j] = plans[j - 1], scores[j - 1]
            j -= 1
        plans[j], scores[j] = plan, score


cdef inline void note_cutoff(int16_t* history, const Plan* plans, int cutter) noexcept nogil:
    """Where the order was wrong, the plan that cut off moves up, and those tried in vain move down."""
    cdef int i, goal
    for i in range(cutter + 1 if cutter else 0):
        if moves_cards(plans[i]):
            goal = BEST_HISTORY if i == cutter else -BEST_HISTORY
            history[plans[i] & 511] += (goal - history[plans[i] & 511]) // 8


cdef inline double solve_chance(
    Solver* solver, const State* s, Window window, bint with_vectors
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
        low, high = n * window.alpha - total - count(cards), n * window.beta - total
        value = descend(
            solver, &child, Window(max(low, 0), min(high, 1), window.ends, window.ply, True), with_vectors)
        total += value
        if value <= low:
            return min((total + count(cards)) / n, window.alpha)
        if value >= high:
            return max(total / n, window.beta)
    return total / n


cdef class Endgames:
    """The solver by itself, for measurements and tests. A `plain` one uses no bounds."""

    cdef Solver* solver

    def __cinit__(self, bint plain=False):
        self.solver = <Solver*>calloc(1, sizeof(Solver))
        if not self.solver:
            raise MemoryError
        self.solver.is_plain = plain

    def __dealloc__(self):
        free(self.solver)

    def solve(self, Board board not None, int seat, int64_t steps):
        """A seat's chance, or None if it takes more steps, and the steps that were taken."""
        cdef State s = board.state
        if not 0 <= seat < s.rules.players:
            raise ValueError("there is no such seat")
        empty_table(self.solver)
        self.solver.steps, self.solver.seat = steps, seat
        cdef double chance = solve(self.solver, &s, ANY_TIME, 0, 1)
        return chance if self.solver.steps >= 0 else None, steps - max(self.solver.steps, 0)


def secured(Board board not None, int seat):
    """The share of the win that the bounds give a seat for sure."""
    if not 0 <= seat < board.state.rules.players or board.state.ending:
        raise ValueError("there is no such seat in an unfinished game")
    return 0.5 * secured_by_waiting(&board.state, seat)
