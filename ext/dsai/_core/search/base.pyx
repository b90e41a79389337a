"""The frame of a search, and the net's opinion without one."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from dsai._core.net.evaluator cimport MEMORY, appeal, draw_chance, evaluate, start_evaluator, worth
from dsai._core.rules.board cimport Board
from dsai._core.rules.plans cimport make_plan, sensible_plans, steps_of, tidy
from dsai._core.rules.random cimport mix
from dsai._core.rules.state cimport copy_state

cdef extern from "machine/portable.h" nogil:
    double seconds_now "dsai_seconds" ()

cdef enum:
    STEPS_PER_CLOCK = 3  # a step of MCTS can take 50 microseconds

cdef double POLL_SECONDS = 0.05  # looking for Ctrl-C takes the GIL, so we do it seldom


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


cdef class Search:
    """Looks one plan ahead; subclasses look further. Without a net it uses the hand-written evaluator."""

    def __dealloc__(self):
        free(self.memory)

    @property
    def recalls(self):
        """How many of the last search's nodes did not need the net, as it had valued them before."""
        return self.evaluator.recalls

    def run(self, Net net, Board board not None, uint64_t seed, double seconds, int64_t nodes, int depth):
        """Returns (moves, win, margin, error, rank) for each plan, the nodes and the depth."""
        cdef double start = seconds_now()
        cdef State child
        cdef int i
        if not board.legal_moves():
            raise ValueError("there is no move to choose")
        if self.running:
            raise RuntimeError("an engine can run one search at a time")
        if net is not self.net:
            free(self.memory)
            self.memory, self.net = <Memo*>calloc(MEMORY, sizeof(Memo)), net  # without one we are only slower
        self.running, self.halted, self.interruption = True, False, None
        self.deadline, self.next_poll, self.steps_to_clock = start + seconds, start + POLL_SECONDS, 0
        self.max_nodes, self.max_depth, self.depth = nodes, depth, 1
        start_evaluator(&self.evaluator, net.weights if net is not None else NULL)
        self.evaluator.memory = self.memory if board.state.rules.players == 2 else NULL
        with nogil:
            self.root = board.state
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
                self.verdicts[i].value = evaluate(&self.evaluator, &child, self.seat)
                self.verdicts[i].rank = appeal(self.plans[i], worth(self.verdicts[i].value))
                self.verdicts[i].error = 0
            self.think()
        self.running = False
        if self.interruption is not None:
            raise self.interruption
        report = []
        for i in range(self.count):
            verdict = self.verdicts[i]
            win = min(max(verdict.value.win, 0), 1)
            steps = steps_of(&board.state, self.plans[i])
            report.append((steps, win, verdict.value.margin, verdict.error, verdict.rank))
        return report, self.evaluator.calls, self.depth

    cdef void think(self) noexcept nogil:
        pass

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
