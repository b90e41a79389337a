"""Expectimax: iterative deepening, alpha-beta with Star1 at sampled chance nodes, a transposition table.

Values are the root player's. With three or four players the others are taken to play against that one.
"""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from dsai._core.net.evaluator cimport Value, preference, evaluate, utility
from dsai._core.net.policy cimport policy_logit
from dsai._core.rules.cards cimport Cards, bit, count, lowest
from dsai._core.rules.moves cimport reveal
from dsai._core.rules.plans cimport MAX_PLANS, Plan, make_plan, sensible_plans
from dsai._core.rules.policies cimport book_rank
from dsai._core.rules.random cimport Random, any_card, mix
from dsai._core.rules.state cimport MAX_TALON, TURNS, State, copy_state, state_key
from dsai._core.search.base cimport Search

cdef enum:
    TABLE_SIZE = 1 << 20  # of 24 bytes each
    MAX_PLY = 400  # forced moves cost no depth, so this is what bounds the stack
    WIDTH = 3  # cards sampled at a chance node; right after the root, as many for each ply of depth
    SOLVED = 255  # the depth of an entry whose lines all reached the end of the game

cdef enum:
    AT_LEAST = 1
    AT_MOST = 2

cdef float LOWEST = -0.1  # bounds on `utility`
cdef float HIGHEST = 1.1

cdef struct Entry:
    uint64_t key
    Value value
    Plan best
    uint8_t depth
    uint8_t bound


cdef class Expectimax(Search):
    cdef Entry* table
    cdef uint64_t salt  # new for each search, which empties the table at no cost
    cdef uint64_t guesses  # counts the lines that ended at the horizon, or in a sample of the cards
    cdef float variance  # of the mean at the first chance node on the best line of the last search call

    def __cinit__(self):
        self.table = <Entry*>calloc(TABLE_SIZE, sizeof(Entry))
        if not self.table:
            raise MemoryError

    def __dealloc__(self):
        free(self.table)

    cdef void think(self) noexcept nogil:
        cdef Value values[MAX_PLANS]
        cdef float errors[MAX_PLANS]
        cdef State child
        cdef int i
        self.salt = mix(self.salt + 1)
        while self.depth < min(self.max_depth, SOLVED - 1):
            self.guesses = 0
            for i in range(self.count):  # a full window for each, as hints want every value
                copy_state(&child, &self.root)
                make_plan(&child, self.plans[i])
                values[i] = self.search(&child, self.depth, 1, LOWEST, HIGHEST)
                errors[i] = sqrtf(self.variance)
            if self.halted:
                return
            self.depth += 1
            for i in range(self.count):
                self.results[i].value = values[i]
                self.results[i].error = errors[i]
                self.results[i].exact = not self.guesses and self.root.rules.players == 2 and (
                    self.root.rules.mode == TURNS)
                self.results[i].rank = preference(self.plans[i], utility(values[i]))
            if not self.guesses:
                return

    cdef Value search(self, const State* s, int depth, int ply, float alpha, float beta) noexcept nogil:
        self.variance = 0
        if s.ending or depth <= 0 or ply >= MAX_PLY or self.must_stop():
            self.guesses += not s.ending
            return evaluate(&self.evaluator, s, self.seat)
        if s.due:
            return self.chance(s, depth, ply, alpha, beta)
        return self.decide(s, depth, ply, alpha, beta)

    cdef Value decide(self, const State* s, int depth, int ply, float alpha, float beta) noexcept nogil:
        cdef Plan plans[MAX_PLANS]
        cdef State child
        cdef int i, chosen = 0, n = sensible_plans(s, plans)
        # 1. A lone plan is no decision.
        if n == 1:
            copy_state(&child, s)
            make_plan(&child, plans[0])
            return self.search(&child, depth - (child.due != 0), ply + 1, alpha, beta)

        # 2. The table may settle the node, or else name the plan to try first.
        cdef uint64_t key = state_key(s)
        cdef Entry* entry = &self.table[key % TABLE_SIZE]
        cdef bint known = entry.key == key ^ self.salt
        if known and entry.depth >= depth:
            if (entry.bound == AT_LEAST | AT_MOST or entry.bound == AT_LEAST and utility(entry.value) >= beta
                    or entry.bound == AT_MOST and utility(entry.value) <= alpha):
                self.guesses += entry.depth != SOLVED
                return entry.value
        self.sort(s, plans, n, entry.best if known else 0xFFFF)

        # 3. Alpha-beta.
        cdef float sign = 1 if s.turn == self.seat else -1
        cdef float low = alpha, high = beta
        cdef uint64_t guesses = self.guesses
        cdef Value value, best = Value(-9 * sign, 0)
        cdef float variance = 0
        for i in range(n):
            copy_state(&child, s)
            make_plan(&child, plans[i])
            value = self.search(&child, depth - 1, ply + 1, low, high)
            if sign * utility(value) > sign * utility(best):
                best, chosen, variance = value, i, self.variance
                if sign > 0:
                    low = max(low, utility(value))
                else:
                    high = min(high, utility(value))
            if low >= high or self.halted:
                break
        self.variance = variance
        entry[0] = Entry(key ^ self.salt, best, plans[chosen], SOLVED if guesses == self.guesses else depth,
                         AT_LEAST * (utility(best) > alpha) | AT_MOST * (utility(best) < beta))
        return best

    cdef void sort(self, const State* s, Plan* plans, int n, uint16_t first) noexcept nogil:
        cdef float ranks[MAX_PLANS]
        cdef int i, k
        for i in range(n):
            if plans[i] == first:
                ranks[i] = 1e9
            elif self.evaluator.weights:
                ranks[i] = policy_logit(self.evaluator.weights.policy, s, plans[i])
            else:
                ranks[i] = book_rank(s, plans[i])
            k = i
            while k and ranks[k] > ranks[k - 1]:
                ranks[k], ranks[k - 1] = ranks[k - 1], ranks[k]
                plans[k], plans[k - 1] = plans[k - 1], plans[k]
                k -= 1

    cdef Value chance(self, const State* s, int depth, int ply, float alpha, float beta) noexcept nogil:
        """Average over the cards that could be turned, or over a sample of them.

        A few samples are far too noisy to tell close plans apart. But the evaluator already knows the
        mean, so we sample only what search adds to its opinion of each card.
        """
        cdef Cards cards = s.layouts[s.due_deck].unseen
        cdef int i, card, n = min(count(cards), WIDTH * (depth if ply == 1 else 1))
        cdef bint sampled = n < count(cards)
        cdef float total = 0, squares = 0, shift, left
        cdef Value value, luck = Value(0, 0), sum = Value(0, 0), before = Value(0, 0)
        cdef State child
        # The same place gives the same cards in every line, so that rival plans meet the same luck.
        cdef Random random = mix(self.random + 64 * s.due_deck + (
            s.layouts[s.due_deck].unknown if lowest(s.due) < MAX_TALON else 32 + lowest(s.due)))
        if sampled:
            self.guesses += 1
            before = evaluate(&self.evaluator, s, self.seat)
        for i in range(n):
            card = any_card(&random, cards)
            cards ^= bit(card)
            copy_state(&child, s)
            reveal(&child, card)
            if sampled:
                value = evaluate(&self.evaluator, &child, self.seat)
                luck = Value(value.win - before.win, value.margin - before.margin)
            # Star1: the window in which this card's value can still bring the mean inside ours.
            shift, left = utility(luck) - total, n - 1 - i
            value = self.search(&child, depth - sampled * (child.due != 0), ply + 1,
                                max(n * alpha - left * HIGHEST + shift, LOWEST),
                                min(n * beta - left * LOWEST + shift, HIGHEST))
            value = Value(value.win - luck.win, value.margin - luck.margin)
            sum = Value(sum.win + value.win, sum.margin + value.margin)
            total += utility(value)
            squares += value.win * value.win
            if left and total + left * HIGHEST <= n * alpha:
                return Value((sum.win + left * HIGHEST) / n, sum.margin / n)
            if left and total + left * LOWEST >= n * beta:
                return Value((sum.win + left * LOWEST) / n, sum.margin / n)
        self.variance = max(squares - sum.win * sum.win / n, 0) / (n * (n - 1)) if sampled and n > 1 else 0
        return Value(sum.win / n, sum.margin / n)
