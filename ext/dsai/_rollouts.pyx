"""Rollouts: every plan is played on for some turns with the same sampled cards, and then evaluated.

Each choice in a rollout sees only the cards turned so far. Plans that fall clearly behind drop out, so
the time goes where the choice is close.
"""

from libc.math cimport sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memset

from dsai._deals cimport Deal, determinize, reveal_from
from dsai._habits cimport favourite, liking
from dsai._judge cimport Value, eagerness, evaluate, weigh_plans, worth
from dsai._plans cimport MAX_PLANS, Plan, make_plan, moves_cards, sensible_plans
from dsai._search cimport Search
from dsai._state cimport State, copy_state, state_key

cdef struct Line:  # one plan's rollout in the present round
    State state
    Value luck  # what the turned cards have given so far, as the evaluator sees it
    int leader  # the line that this one has joined, or itself
    Value result

cdef struct Tally:  # one plan's rollouts so far
    double wins, margins, squares
    double gaps[MAX_PLANS]  # the sum of its worth less each other plan's, over the rounds that both played
    double gap_squares[MAX_PLANS]
    Value first  # its value before any rollout
    bint alive


cdef class Rollouts(Search):
    cdef Line lines[MAX_PLANS]
    cdef Tally tallies[MAX_PLANS]
    cdef int rounds
    cdef public float horizon, habits, steady, trust, sure, spread, slack, confident

    def __cinit__(self):
        self.horizon, self.habits, self.steady, self.trust, self.sure, self.spread = 8, 0, 0, 6, 2.5, 0.03
        self.slack, self.confident = 0.0005, 0

    cdef void think(self) noexcept nogil:
        cdef int i
        memset(self.tallies, 0, self.count * sizeof(Tally))
        for i in range(self.count):
            self.tallies[i].first, self.tallies[i].alive = self.verdicts[i].value, True
        self.rounds = 0
        while self.play_round():
            self.count_round()
            if self.rank_plans() == 1 and not (self.thorough and self.rounds < 200):
                return

    cdef bint play_round(self) noexcept nogil:
        """Roll every plan out on one determinization, turn by turn. Returns False if stopped."""
        cdef Deal deal
        cdef Line* line
        cdef uint64_t keys[MAX_PLANS]
        cdef int i, k, turn, apart
        determinize(&self.root, &deal, &self.random)
        for turn in range(<int>self.horizon):
            apart = 0
            for i in range(self.count):
                line = &self.lines[i]
                if not self.tallies[i].alive or turn and line.leader != i:
                    continue
                if self.must_stop():
                    return False
                if turn == 0:
                    copy_state(&line.state, &self.root)
                    make_plan(&line.state, self.plans[i])
                    line.leader, line.luck = i, Value(0, 0)
                if turn or moves_cards(self.plans[i]):
                    self.play_turn(line, &deal)
                keys[i] = state_key(&line.state)
                for k in range(i):  # lines that meet go on as one
                    if self.tallies[k].alive and self.lines[k].leader == k and keys[k] == keys[i]:
                        line.leader = k
                        line.luck = Value(line.luck.win - self.lines[k].luck.win, line.luck.margin - self.lines[k].luck.margin)
                        break
                apart += line.leader == i
            if apart == 1 and not self.thorough:
                break
        for i in range(self.count):
            line = &self.lines[i]
            if self.tallies[i].alive:
                line.result = evaluate(&self.judge, &line.state, self.seat) if line.leader == i else self.lines[line.leader].result
                line.result = Value(line.result.win - line.luck.win, line.result.margin - line.luck.margin)
        return True

    cdef void play_turn(self, Line* line, const Deal* deal) noexcept nogil:
        """Play up to the next `end`, and leave the card that it turns due."""
        cdef State* s = &line.state
        cdef Plan plans[MAX_PLANS]
        cdef float worths[MAX_PLANS]
        cdef Value before, after
        cdef Plan plan
        cdef int n, i, k
        cdef float top
        while not s.ending:
            if s.due and (self.steady == 1 or self.steady == 2 and s.due >> 24):
                before = evaluate(&self.judge, s, self.seat)
                reveal_from(s, deal)
                after = evaluate(&self.judge, s, self.seat)
                line.luck = Value(line.luck.win + after.win - before.win, line.luck.margin + after.margin - before.margin)
            reveal_from(s, deal)
            n = sensible_plans(s, plans)
            if n > 1 and self.confident:
                top = -1e9
                for i in range(n):
                    worths[i] = liking(self.judge.weights.habits, s, plans[i])
                    top = max(top, worths[i])
                k = 0
                for i in range(n):
                    plans[k] = plans[i]
                    k += worths[i] > top - self.confident
                n = k
            if n == 1 or self.habits:
                plan = favourite(self.judge.weights.habits, s, plans, n)
            else:
                plan = plans[weigh_plans(&self.judge, s, self.seat if s.rules.players == 2 else s.turn, plans, n, worths)]
            make_plan(s, plan)
            if not moves_cards(plan):
                return

    cdef void count_round(self) noexcept nogil:
        cdef Tally* tally
        cdef Value result
        cdef float gap
        cdef int i, k
        self.rounds += 1
        for i in range(self.count):
            tally, result = &self.tallies[i], self.lines[i].result
            if tally.alive:
                tally.wins += result.win
                tally.squares += result.win * result.win
                tally.margins += result.margin
                for k in range(self.count):
                    if self.tallies[k].alive:
                        gap = worth(result) - worth(self.lines[k].result)
                        tally.gap_squares[k] += gap * gap
                        tally.gaps[k] += gap

    cdef int rank_plans(self) noexcept nogil:
        """Bring the verdicts up to date, and drop the plans that cannot catch up. Returns how many are left."""
        cdef Tally* tally
        cdef double n = self.rounds, weight = n + self.trust, variance, top = 1e9
        cdef int i, best = -1, alive = 0
        for i in range(self.count):
            tally = &self.tallies[i]
            if tally.alive:
                self.verdicts[i].value = Value((tally.wins + self.trust * tally.first.win) / weight,
                                               (tally.margins + self.trust * tally.first.margin) / weight)
                self.verdicts[i].rank = worth(self.verdicts[i].value) + eagerness(self.plans[i])
                if best < 0 or self.verdicts[i].rank > self.verdicts[best].rank:
                    best = i
        for i in range(self.count):
            tally = &self.tallies[i]
            if tally.alive and i != best:
                variance = (tally.gap_squares[best] - tally.gaps[best] ** 2 / n + 3 * self.spread ** 2) / (n + 2)
                if self.verdicts[i].rank + self.sure * sqrt(variance / weight) < self.verdicts[best].rank + self.slack:
                    tally.alive = False
                    self.verdicts[i].rank -= 10
            alive += tally.alive
        return alive
