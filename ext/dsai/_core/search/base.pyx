"""The frame of a search, and the net's opinion without one."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from dsai._core.net.evaluator cimport (
    MEMORY, Values, preference, draw_chance, evaluate, start_evaluator, weigh_plans, utility,
)
from dsai._core.net.layers cimport Net
from dsai._core.rules.board cimport Board, Dealer, board_of
from dsai._core.rules.deals cimport reveal_from
from dsai._core.rules.plans cimport make_plan, sensible_plans, steps_of, tidy
from dsai._core.rules.random cimport mix
from dsai._core.rules.state cimport TURNS, copy_state, rules_key, state_key

from collections import namedtuple

cdef extern from "machine/portable.h" nogil:
    double seconds_now "dsai_seconds" ()

cdef enum:
    LONGEST_LINE = 24
    STEPS_PER_CLOCK = 3  # a step of MCTS can take 50 microseconds

cdef double POLL_SECONDS = 0.05  # looking for Ctrl-C takes the GIL, so we do it seldom

PlanResult = namedtuple("PlanResult", "plan win margin error gap_error rank exact visits line")
SearchResult = namedtuple("SearchResult", "plans nodes depth")


def estimate(Net net not None, Board board not None, int seat):
    """The expected result, the chance of a shared win and the expected lead, without search."""
    cdef Evaluator evaluator
    if not 0 <= seat < board.state.rules.players:
        raise ValueError("there is no such seat")
    start_evaluator(&evaluator, net.weights)
    cdef Value value = evaluate(&evaluator, &board.state, seat)
    return value.win, draw_chance(&evaluator, &board.state, seat), value.margin


def estimate_in_turn(Net net not None, list boards not None, int seat=0):
    """A seat's expected result on each board. The net goes from one to the next, as in a search."""
    cdef Evaluator evaluator
    cdef const State* s
    start_evaluator(&evaluator, net.weights)
    wins = []
    for board in boards:
        s = &(<Board?>board).state
        if not s.rules.players or memcmp(&s.rules, &(<Board>boards[0]).state.rules, sizeof(s.rules)):
            raise ValueError("the boards must have the same rules")
        if not 0 <= seat < s.rules.players:
            raise ValueError("there is no such seat")
        wins.append(evaluate(&evaluator, s, seat).win)
    return wins


def play_on(Net net not None, Board board not None, Dealer dealer not None):
    """Play to the end, looking one plan ahead. Returns the moves, who made each, and the last board.

    The dealer may be from an earlier board that led to this one.
    """
    cdef Evaluator evaluator
    cdef Values values[MAX_PLANS]
    cdef Plan plans[MAX_PLANS]
    cdef Plan plan
    cdef State s = board.state
    cdef int n
    if not s.rules.players:
        raise ValueError("there is no game to play")
    dealer.check_fits(board)
    start_evaluator(&evaluator, net.weights)
    moves, seats = [], []
    while not s.ending:
        reveal_from(&s, &dealer.deal)
        n = sensible_plans(&s, plans)
        plan = plans[weigh_plans(&evaluator, &s, plans, n, values) if n > 1 else 0]
        for move in steps_of(&s, plan):
            moves.append(move)
            seats.append(s.turn)
        make_plan(&s, plan)
    reveal_from(&s, &dealer.deal)
    return moves, seats, board_of(&s)


cdef class Memory:
    """The net's values of positions that were met before."""

    def __cinit__(self):
        self.memos = <Memo*>calloc(MEMORY, sizeof(Memo))  # without them we are only slower

    def __dealloc__(self):
        free(self.memos)


cdef class Search:
    """Looks one plan ahead; subclasses look further. Without a net it uses the hand-written evaluator."""

    def __cinit__(self):
        self.threads, self.sharpness = 1, 1

    def forget(self):
        """Let no search go on from those before."""
        self.subject = 0

    @property
    def recalls(self):
        """How many of the last search's nodes did not need the net, as it had valued them before."""
        return self.evaluator.recalls

    def run(self, Net net, Board board not None, uint64_t seed, double seconds, int64_t nodes, int depth,
            int purpose=FOR_VALUES, bint early=False):
        cdef double start = seconds_now()
        cdef State child
        cdef bint finishes[MAX_PLANS]
        cdef int i
        if not board.legal_moves():
            raise ValueError("there is no move to choose")
        if self.running:
            raise RuntimeError("an engine can run one search at a time")
        cdef uint64_t salt = mix(net.serial + 1) if net is not None else 0
        cdef uint64_t subject = rules_key(&board.state) if purpose == FOR_GAME else state_key(&board.state)
        subject = mix(mix(subject + salt) + seed)
        self.goes_on = subject == self.subject and purpose in (FOR_GAME, FOR_MORE)
        self.subject, self.purpose, self.early = subject, purpose, early
        self.running, self.halted, self.interruption = True, False, None
        self.deadline, self.next_poll, self.steps_to_clock = start + seconds, start + POLL_SECONDS, 0
        self.start, self.max_nodes, self.max_depth = start, nodes, depth
        self.depth = self.depth if purpose == FOR_MORE else 1
        start_evaluator(&self.evaluator, net.weights if net is not None else NULL)
        self.evaluator.sharpness = self.sharpness
        if self.memory is None and not (self.keeps_values and purpose == FOR_GAME):
            self.memory = Memory()
        if self.memory is not None and board.state.rules.players == 2:
            self.evaluator.memory, self.evaluator.salt = self.memory.memos, salt
        with nogil:
            self.root = board.state
            if purpose != FOR_GAME:  # the last search met the cards as they lie
                tidy(&self.root)
            self.seat = self.root.turn
            # While no card is turned, one search after another has the same samples, and so meets
            # positions that the evaluator remembers.
            self.random = mix(seed)
            for i in range(self.root.rules.decks):
                self.random = mix(self.random + self.root.layouts[i].unseen)
            self.count = sensible_plans(&self.root, self.plans)
            for i in range(self.count):
                copy_state(&child, &self.root)
                make_plan(&child, self.plans[i])
                self.results[i].value = evaluate(&self.evaluator, &child, self.seat)
                self.results[i].rank = preference(self.plans[i], utility(self.results[i].value))
                self.results[i].error, self.results[i].gap_error, self.results[i].visits = 0, -1, 0
                self.results[i].exact, finishes[i] = False, child.ending != 0
            self.think()
        self.running = False
        if self.interruption is not None:
            raise self.interruption
        report = []
        for i in range(self.count):
            found = self.results[i]
            win, exact = min(max(found.value.win, 0), 1), found.exact or finishes[i]
            if finishes[i] and net is not None and win > 0.999:  # a win now beats any hope
                win, found.rank = 1, found.rank + 2
            report.append(PlanResult(
                steps_of(&board.state, self.plans[i]), win, found.value.margin, 1.96 * found.error,
                None if found.gap_error < 0 else 1.96 * found.gap_error, found.rank, exact, found.visits,
                self.line(&board.state, self.plans[i])))
        return SearchResult(report, self.evaluator.calls, self.depth)

    cdef void think(self) noexcept nogil:
        pass

    cdef int favourite(self, const State* s) noexcept nogil:
        """The plan that the search expects in a position below the root, if it knows."""
        return NO_PLAN

    cdef tuple line(self, const State* start, Plan plan):
        """The moves that the search expects, from a plan to the next unknown card."""
        cdef Plan plans[MAX_PLANS]
        cdef State real = start[0], searched = self.root  # they may differ in how runs lie on twins
        cdef int following = plan
        moves = ()
        while following != NO_PLAN and len(moves) < LONGEST_LINE:
            moves += steps_of(&real, following)
            make_plan(&real, following)
            make_plan(&searched, following)
            if real.ending or real.due or real.rules.mode != TURNS:
                break
            following = plans[0] if sensible_plans(&searched, plans) == 1 else self.favourite(&searched)
        return moves

    cdef double share_used(self) noexcept nogil:
        """Of the nodes or the time, whichever is more. Without a limit of time, the clock has no say."""
        return max(<double>self.evaluator.calls / max(self.max_nodes, 1),
                   (seconds_now() - self.start) / max(self.deadline - self.start, 1e-9))

    cdef double seconds_left(self) noexcept nogil:
        return self.deadline - seconds_now()

    cdef bint must_stop(self) noexcept nogil:
        cdef double now
        self.halted |= self.stopped or self.evaluator.calls >= self.max_nodes
        self.steps_to_clock -= 1
        if self.steps_to_clock < 0:
            self.steps_to_clock = STEPS_PER_CLOCK
            now = seconds_now()
            self.halted |= now >= self.deadline
            if now >= self.next_poll:
                self.next_poll = now + POLL_SECONDS
                self.poll_signals()
        return self.halted

    cdef void poll_signals(self) noexcept nogil:
        with gil:
            try:
                PyErr_CheckSignals()
            except BaseException as interruption:
                self.interruption, self.halted = interruption, True
