"""MCTS: one tree over public states, with a fresh determinization for each simulation.

A turned card is a branch of the tree like a plan, so no choice depends on a card before it is seen.

With playouts this is plain UCT. With an evaluator it is shaped by two facts. Plans differ by far less
than the luck of one card, so that luck is taken out again on the way up. And the evaluator's errors are
about as large as those differences, so each simulation averages its opinion over a line of decisions.
"""

from libc.math cimport logf, sqrtf
from libc.stdint cimport int32_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from dsai._deals cimport Deal, determinize, due_card
from dsai._habits cimport HABIT, play_out_by_habit
from dsai._judge cimport Value, appeal, evaluate, worth
from dsai._plans cimport MAX_PLANS, Plan, make_plan, sensible_plans
from dsai._policies cimport GREEDY, RANDOM, play_out
from dsai._random cimport Random, mix
from dsai._rules cimport reveal
from dsai._search cimport Search
from dsai._state cimport MAX_PLAYERS, State, copy_state

cdef enum:
    MAX_NODES = 1 << 20  # of 48 bytes each. A full tree stops growing, and the search goes on
    MAX_PATH = 256
    MAX_VISITS = 2000000000
    NO_PLAYOUT = -1
    CHANCE = -1  # in place of a seat
    STRIDE = 8  # the decisions that a simulation adds to the tree, where there is an evaluator

cdef float FADE = 0.15  # the weight of each new node's own value, against all that comes after it
cdef float EXPLORE = 0.01  # small, since whatever is tried below the root spoils the means above it
cdef float EXPLORE_ROOT = 0.11  # at the root trying costs nothing but time
cdef float EXPLORE_PLAYOUTS = 0.5

PLAYOUTS = {"playout": GREEDY, "random": RANDOM, "policy": HABIT}

cdef struct Outcome:
    float worths[MAX_PLAYERS]
    float margin  # the root player's

cdef struct Node:
    double total  # of the worths, for the seat that chose this node
    Outcome guess  # the evaluator's, where `guessed`. For a plan it counts as the first visit
    int32_t visits
    int32_t child  # the first, or 0
    int32_t sibling
    uint16_t label  # the plan or the card that leads here
    uint16_t guessed

cdef struct Tally:  # for a plan at the root
    double wins, squares, margins

cdef struct Path:
    int nodes[MAX_PATH]
    int choosers[MAX_PATH]
    int length


cdef inline void add_difference(Outcome* outcome, float weight, Outcome plus, Outcome minus) noexcept nogil:
    cdef int seat
    outcome.margin += weight * (plus.margin - minus.margin)
    for seat in range(MAX_PLAYERS):
        outcome.worths[seat] += weight * (plus.worths[seat] - minus.worths[seat])


cdef class Mcts(Search):
    """Leaves are valued by the evaluator, or by playing the game out in one of the ways in PLAYOUTS."""

    cdef Node* nodes  # the root, then its plans in order, then the rest
    cdef int size
    cdef int playout
    cdef Tally tallies[MAX_PLANS]

    def __cinit__(self, str playout=None):
        self.playout = NO_PLAYOUT if playout is None else PLAYOUTS[playout]
        self.nodes = <Node*>malloc(MAX_NODES * sizeof(Node))
        if not self.nodes:
            raise MemoryError

    def __dealloc__(self):
        free(self.nodes)

    cdef void think(self) noexcept nogil:
        cdef int i
        self.size = 0
        self.add_node(0, 0)
        self.expand(0, &self.root, self.plans, self.count)
        memset(self.tallies, 0, sizeof(self.tallies))
        while not self.must_stop() and self.nodes[0].visits < MAX_VISITS:
            self.simulate()
        for i in range(self.count if self.nodes[0].visits else 0):
            self.give_verdict(i)

    cdef void give_verdict(self, int i) noexcept nogil:
        cdef Node* node = &self.nodes[1 + i]
        cdef Tally* tally = &self.tallies[i]
        cdef int n = node.visits - node.guessed
        cdef float caution = 0.02 if self.playout == NO_PLAYOUT else 0.5  # about a mean of few visits
        if n:
            self.verdicts[i].value = Value(tally.wins / n, tally.margins / n)
            self.verdicts[i].error = sqrtf(max(tally.squares - tally.wins * tally.wins / n, 0) + 0.01) / n
        self.verdicts[i].rank = -1
        if node.visits:
            self.verdicts[i].rank = appeal(node.label, node.total / node.visits)
            self.verdicts[i].rank -= caution / sqrtf(node.visits)

    cdef void simulate(self) noexcept nogil:
        cdef Plan plans[MAX_PLANS]
        cdef Outcome outcome
        cdef Path path
        cdef State s
        cdef Deal deal
        cdef int n, added = 0, node = self.select(0)
        cdef int stride = STRIDE if self.playout == NO_PLAYOUT else 1
        # 1. The n-th simulation of every root plan has the same cards, so that luck decides less.
        cdef Random random = mix(self.random + self.nodes[node].visits)
        determinize(&self.root, &deal, &random)
        copy_state(&s, &self.root)
        s.hashed = False
        make_plan(&s, self.nodes[node].label)
        path.nodes[0], path.choosers[0], path.length = node, self.seat, 1

        # 2. Go down the tree, and on past its edge.
        while added < stride and not s.ending and path.length < MAX_PATH and self.can_leave(node, &s, &deal):
            if s.due:
                self.guess(node, &s)
                node, path.choosers[path.length] = self.follow_card(node, due_card(&s, &deal)), CHANCE
                reveal(&s, self.nodes[node].label)
                self.guess(node, &s)
            else:
                if not self.nodes[node].child:
                    n = sensible_plans(&s, plans)
                    self.expand(node, &s, plans, n)
                    added += n > 1
                node, path.choosers[path.length] = self.select(node), s.turn
                make_plan(&s, self.nodes[node].label)
            path.nodes[path.length] = node
            path.length += 1
        self.depth = max(self.depth, path.length)

        # 3. Value the leaf, and tell the nodes above it.
        if self.playout == HABIT and self.judge.weights:
            play_out_by_habit(self.judge.weights.habits, &s, &deal)
        elif self.playout != NO_PLAYOUT:
            play_out(&s, &deal, self.playout, &random)
        outcome = self.nodes[node].guess if added == STRIDE else self.assess(&s)
        self.back_up(&path, &outcome)

    cdef void back_up(self, const Path* path, Outcome* outcome) noexcept nogil:
        cdef Node* node
        cdef int i
        for i in range(path.length - 1, -1, -1):
            node = &self.nodes[path.nodes[i]]
            node.visits += 1
            if path.choosers[i] != CHANCE:
                if node.guessed and node.visits <= 2:
                    add_difference(outcome, FADE, node.guess, outcome[0])
                node.total += outcome.worths[path.choosers[i]]
            elif node.guessed:  # the card's luck is what it did to the evaluator's opinion
                add_difference(outcome, -1, node.guess, self.nodes[path.nodes[i - 1]].guess)
        self.nodes[0].visits += 1
        cdef Tally* tally = &self.tallies[path.nodes[0] - 1]
        cdef float win = outcome.worths[self.seat] - worth(Value(0, outcome.margin))
        tally.wins += win
        tally.squares += win * win
        tally.margins += outcome.margin

    cdef int select(self, int parent) noexcept nogil:
        """The child with the highest upper bound."""
        cdef Node* node
        cdef int i = self.nodes[parent].child, best = i
        if not self.nodes[i].sibling:
            return i
        cdef float bound, best_bound = -1e9, doubt = self.doubt(parent)
        while i:
            node = &self.nodes[i]
            if not node.visits:
                return i
            bound = appeal(node.label, <float>node.total / node.visits) + doubt / sqrtf(node.visits)
            if bound > best_bound:
                best, best_bound = i, bound
            i = node.sibling
        return best

    cdef float doubt(self, int parent) noexcept nogil:
        """How far off the mean of one visit to a child may be."""
        cdef float visits = self.nodes[parent].visits + 2
        if self.playout != NO_PLAYOUT:
            return EXPLORE_PLAYOUTS * sqrtf(logf(visits))
        # Chances move less as they near 0 or 1. The fourth root lets a long search doubt the evaluator.
        cdef Node* first = &self.nodes[self.nodes[parent].child]
        cdef float chance = min(max(<float>first.total / first.visits, <float>0.03), <float>0.97)
        return (EXPLORE if parent else EXPLORE_ROOT) * 2 * sqrtf(chance * (1 - chance) * sqrtf(visits))

    cdef void expand(self, int parent, const State* s, const Plan* plans, int n) noexcept nogil:
        cdef State child
        cdef int i, node
        self.nodes[parent].child = self.size
        for i in range(n):
            node = self.add_node(plans[i], self.size + 1 if i + 1 < n else 0)
            if self.playout == NO_PLAYOUT and n > 1:
                copy_state(&child, s)
                make_plan(&child, plans[i])
                self.guess(node, &child)
                self.nodes[node].visits = 1
                self.nodes[node].total = self.nodes[node].guess.worths[s.turn]

    cdef int add_node(self, int label, int sibling) noexcept nogil:
        cdef Node* node = &self.nodes[self.size]
        memset(node, 0, sizeof(Node))
        node.label, node.sibling = label, sibling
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
            i = self.add_node(card, self.nodes[parent].child)
            self.nodes[parent].child = i
        return i

    cdef bint can_leave(self, int node, const State* s, const Deal* deal) noexcept nogil:
        """Whether the next node exists, or there is room for it."""
        if self.size + MAX_PLANS <= MAX_NODES:
            return True
        return self.find_card(node, due_card(s, deal)) if s.due else self.nodes[node].child

    cdef void guess(self, int node, const State* s) noexcept nogil:
        if self.playout == NO_PLAYOUT and not self.nodes[node].guessed:
            self.nodes[node].guessed = True
            self.nodes[node].guess = self.assess(s)

    cdef Outcome assess(self, const State* s) noexcept nogil:
        """Each seat plays for its own result. Of two, the one's is what the other's leaves."""
        cdef Value value = evaluate(&self.judge, s, self.seat)
        cdef Outcome outcome
        cdef int seat
        outcome.margin = value.margin
        for seat in range(MAX_PLAYERS):
            if seat == self.seat:
                outcome.worths[seat] = worth(value)
            elif s.rules.players == 2 or seat >= s.rules.players:
                outcome.worths[seat] = 1 - worth(value)
            else:
                outcome.worths[seat] = worth(evaluate(&self.judge, s, seat))
        return outcome
