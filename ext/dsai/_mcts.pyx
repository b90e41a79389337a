"""MCTS: one tree over public states, with a fresh determinization for each simulation.

A turned card is a branch of the tree like a plan, so no choice depends on a card before it is seen.
"""

from libc.math cimport expf, logf, sqrtf
from libc.stdint cimport int32_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from dsai._deals cimport Deal, determinize, due_card
from dsai._habits cimport liking
from dsai._judge cimport Value, eagerness, evaluate, worth
from dsai._plans cimport MAX_PLANS, Plan, make_plan, sensible_plans
from dsai._policies cimport play_out
from dsai._random cimport Random, mix
from dsai._rules cimport reveal
from dsai._search cimport Search
from dsai._state cimport MAX_PLAYERS, State, copy_state

cdef enum:
    MAX_NODES = 1 << 20  # of 48 bytes each. A full tree stops growing, and the search goes on
    MAX_PATH = 256
    NO_PLAYOUT = -1

cdef struct Outcome:
    float worths[MAX_PLAYERS]
    float margin  # the root player's

cdef struct Node:
    Outcome guess  # the evaluator's, where `guessed`
    double total  # of the outcomes, for the seat that chose this node
    int32_t visits
    int32_t child  # the first, or 0
    int32_t sibling
    uint16_t label  # the plan or the card that leads here
    uint16_t guessed
    float prior

cdef struct Tally:  # for a plan at the root
    double wins, squares, margins


cdef class Mcts(Search):
    """Leaves are valued by the evaluator, or by playing the game out with a policy."""

    cdef Node* nodes
    cdef int size
    cdef int playout
    cdef Tally tallies[MAX_PLANS]
    cdef public float explore, steady, priors, common, scaled, stride, wide, bymean, fade, first

    def __cinit__(self):
        self.nodes = <Node*>malloc(MAX_NODES * sizeof(Node))
        if not self.nodes:
            raise MemoryError

    def __init__(self, int playout=NO_PLAYOUT):
        self.playout = playout
        self.explore = 0.05 if playout == NO_PLAYOUT else 0.5
        self.steady, self.common, self.stride, self.wide, self.fade, self.first = 1, 1, 1, 1, 0, 1

    cdef void think(self) noexcept nogil:
        cdef Outcome unused
        cdef Node* node
        cdef Tally* tally
        cdef int i, n
        self.size = 0
        self.add_node(0, 0)
        self.expand(0, &self.root, self.plans, self.count, &unused)
        self.nodes[0].visits = self.count
        memset(self.tallies, 0, sizeof(self.tallies))
        while not self.must_stop() and self.nodes[0].visits < 2000000000:
            self.simulate()
        for i in range(self.count):
            node, tally = &self.nodes[1 + i], &self.tallies[i]
            n = node.visits - node.guessed
            if n:
                self.verdicts[i].value = Value(tally.wins / n, tally.margins / n)
                self.verdicts[i].error = sqrtf((max(tally.squares - tally.wins * tally.wins / n, 0) + 0.01) / n / n)
            if node.visits:  # by visits, and the mean settles ties
                self.verdicts[i].rank = (node.visits + node.total / node.visits / 2) / self.nodes[0].visits
                if self.bymean:
                    self.verdicts[i].rank = node.total / node.visits + eagerness(node.label) - self.bymean / sqrtf(node.visits)

    cdef void simulate(self) noexcept nogil:
        cdef int path[MAX_PATH]
        cdef int choosers[MAX_PATH]  # -1 for chance
        cdef Plan plans[MAX_PLANS]
        cdef Outcome outcome
        cdef State s
        cdef Deal deal
        cdef int n, node = self.select(0), length = 2, added = 0
        # The n-th simulation of each root plan has the same cards, so that luck does not decide between them.
        cdef Random random = mix(self.random + self.nodes[node if self.common else 0].visits)
        determinize(&self.root, &deal, &random)
        copy_state(&s, &self.root)
        s.hashed = False
        make_plan(&s, self.nodes[node].label)
        path[0], path[1], choosers[1] = 0, node, self.seat

        # Go down the tree, and add one decision to it.
        while True:
            if s.ending or length == MAX_PATH or self.size + MAX_PLANS > MAX_NODES and not self.has_next(node, &s, &deal):
                self.value_leaf(&s, &deal, &random, &outcome)
                break
            if s.due:
                self.guess(node, &s)
                node, choosers[length] = self.follow_card(node, due_card(&s, &deal)), -1
                reveal(&s, self.nodes[node].label)
                self.guess(node, &s)
            else:
                if not self.nodes[node].child:
                    n = sensible_plans(&s, plans)
                    self.expand(node, &s, plans, n, &outcome)
                    added += n > 1
                    if added >= self.stride:
                        if self.playout != NO_PLAYOUT:
                            self.value_leaf(&s, &deal, &random, &outcome)
                        break
                node, choosers[length] = self.select(node), s.turn
                make_plan(&s, self.nodes[node].label)
            path[length] = node
            length += 1
        self.depth = max(self.depth, length - 1)
        self.back_up(path, choosers, length, &outcome)

    cdef void back_up(self, const int* path, const int* choosers, int length, Outcome* outcome) noexcept nogil:
        cdef Node* node
        cdef Outcome* before
        cdef int i, seat
        for i in range(length - 1, 0, -1):
            node = &self.nodes[path[i]]
            node.visits += 1
            if choosers[i] >= 0:
                if self.fade and node.guessed and node.visits <= 2:
                    outcome.margin += self.fade * (node.guess.margin - outcome.margin)
                    for seat in range(self.root.rules.players):
                        outcome.worths[seat] += self.fade * (node.guess.worths[seat] - outcome.worths[seat])
                node.total += outcome.worths[choosers[i]]
            elif node.guessed:  # take out the luck of the card, as the evaluator sees it
                before = &self.nodes[path[i - 1]].guess
                outcome.margin -= self.steady * (node.guess.margin - before.margin)
                for seat in range(self.root.rules.players):
                    outcome.worths[seat] -= self.steady * (node.guess.worths[seat] - before.worths[seat])
        self.nodes[0].visits += 1
        cdef Tally* tally = &self.tallies[path[1] - 1]
        cdef float win = outcome.worths[self.seat] - worth(Value(0, outcome.margin))
        tally.wins += win
        tally.squares += win * win
        tally.margins += outcome.margin

    cdef int select(self, int parent) noexcept nogil:
        """UCB1."""
        cdef Node* node
        cdef int i = self.nodes[parent].child, best = i
        if not self.nodes[i].sibling:
            return i
        cdef float score, best_score = -1e9, bonus = self.explore * sqrtf(logf(self.nodes[parent].visits + 2))
        if parent == 0:
            bonus *= self.wide
        if self.scaled:
            score = min(max(self.nodes[i].total / self.nodes[i].visits, 0.03), 0.97)
            bonus *= 2 * sqrtf(score * (1 - score))
        while i:
            node = &self.nodes[i]
            if not node.visits:
                return i
            score = <float>node.total / node.visits + eagerness(node.label) + node.prior * bonus / sqrtf(node.visits)
            if score > best_score:
                best, best_score = i, score
            i = node.sibling
        return best

    cdef void expand(self, int parent, const State* s, const Plan* plans, int n, Outcome* best) noexcept nogil:
        """Add a node for each plan. The evaluator, if it is in use, judges each and gives the best outcome."""
        cdef State child
        cdef Node* node
        cdef int i
        cdef float total = 0
        self.nodes[parent].child = self.size
        for i in range(n):
            node = &self.nodes[self.add_node(plans[i], self.size + 1 if i + 1 < n else 0)]
            if self.playout == NO_PLAYOUT and (n > 1 or parent == 0):
                copy_state(&child, s)
                make_plan(&child, plans[i])
                self.guess(self.size - 1, &child)
                node.visits, node.total = 1, node.guess.worths[s.turn]
                if i == 0 or node.total > best.worths[s.turn]:
                    best[0] = node.guess
                if self.priors:
                    node.prior = expf(self.priors * liking(self.judge.weights.habits, s, plans[i]))
                    total += node.prior
        if total:
            for i in range(n):
                self.nodes[self.size - 1 - i].prior *= n / total

    cdef int add_node(self, int label, int sibling) noexcept nogil:
        cdef Node* node = &self.nodes[self.size]
        memset(node, 0, sizeof(Node))
        node.label, node.sibling, node.prior = label, sibling, 1
        self.size += 1
        return self.size - 1

    cdef int find_card(self, int parent, int card) noexcept nogil:
        cdef int i = self.nodes[parent].child
        while i and self.nodes[i].label != card:
            i = self.nodes[i].sibling
        return i

    cdef int follow_card(self, int parent, int card) noexcept nogil:
        cdef int i = self.find_card(parent, card)
        if not i:
            i = self.nodes[parent].child = self.add_node(card, self.nodes[parent].child)
        return i

    cdef bint has_next(self, int node, const State* s, const Deal* deal) noexcept nogil:
        return self.find_card(node, due_card(s, deal)) if s.due else self.nodes[node].child

    cdef void guess(self, int node, const State* s) noexcept nogil:
        if self.playout == NO_PLAYOUT and not self.nodes[node].guessed:
            self.nodes[node].guessed = True
            self.assess(s, &self.nodes[node].guess)

    cdef void value_leaf(self, State* s, const Deal* deal, Random* random, Outcome* outcome) noexcept nogil:
        if self.playout != NO_PLAYOUT:
            play_out(s, deal, self.playout, random)
        self.assess(s, outcome)

    cdef void assess(self, const State* s, Outcome* outcome) noexcept nogil:
        cdef Value value = evaluate(&self.judge, s, self.seat)
        cdef int seat
        outcome.margin = value.margin
        for seat in range(s.rules.players):
            if seat == self.seat:
                outcome.worths[seat] = worth(value)
            elif s.rules.players == 2:
                outcome.worths[seat] = 1 - worth(value)
            else:
                outcome.worths[seat] = worth(evaluate(&self.judge, s, seat))
