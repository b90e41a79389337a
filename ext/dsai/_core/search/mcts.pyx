"""MCTS: one tree over public states, with a fresh determinization for each simulation.

A turned card is a branch of the tree like a plan, so no choice depends on a card before it is seen.

With playouts this is plain UCT. With an evaluator it is shaped by two facts. Plans differ by far less
than the luck of one card, so that luck is taken out again on the way up. And the evaluator's errors are
about as large as those differences, so each simulation averages its opinion over a line of decisions.
"""

cimport cython
from libc.math cimport logf, sqrtf
from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from dsai._core.net.evaluator cimport Value, Values, preference, go_to, weigh_plans, utility
from dsai._core.net.policy cimport LEARNED_POLICY, play_out_by_policy
from dsai._core.rules.cards cimport count
from dsai._core.rules.deals cimport Deal, determinize, due_card
from dsai._core.rules.moves cimport reveal
from dsai._core.rules.plans cimport MAX_PLANS, Plan, make_plan, sensible_plans
from dsai._core.rules.playouts cimport play_out
from dsai._core.rules.policies cimport GREEDY, RANDOM
from dsai._core.rules.random cimport Random, mix
from dsai._core.rules.state cimport MAX_PLAYERS, State, copy_state
from dsai._core.search.base cimport Search

cdef enum:
    MAX_NODES = 660000  # of 72 bytes each
    MAX_PATH = 256
    MAX_VISITS = 2000000000
    NO_PLAYOUT = -1
    CHANCE = MAX_PLAYERS  # in place of a seat
    EXPANSIONS = 5  # the decisions that a simulation adds to the tree, where there is an evaluator

cdef float GUESS_WEIGHT = 0.1  # the weight of each new node's own value, against all that comes after it
cdef float ERROR_CORRELATION = 0.6  # between the evaluator's errors about rival plans
cdef float LUCK_VARIANCE = 8  # of one card, over that of the evaluator's error about the cards' mean
cdef float EXPLORE = 0.012  # small, since whatever is tried below the root spoils the means above it
cdef float EXPLORE_ROOT = 0.15  # at the root trying costs nothing but time
cdef float EXPLORE_PLAYOUTS = 0.5

PLAYOUTS = {"playout": GREEDY, "random": RANDOM, "policy": LEARNED_POLICY}

cdef struct Outcome:
    float utilities[MAX_PLAYERS]
    float margin  # the root player's

cdef struct Node:
    double mean  # of the utilities, for the seat that chose this node
    float surprise  # where a seat chooses: the sum of what simulations added to its plans' guesses
    Outcome guess  # the evaluator's, where `guessed`. For a plan it counts as the first visit
    Outcome fault  # where a card is due: what the guesses for the cards say should be added to `guess`
    int32_t visits
    int32_t child  # the first, or 0
    int32_t sibling
    uint16_t label  # the plan or the card that leads here
    uint8_t guessed
    uint8_t unseen  # where a card is due: how many it could be

cdef struct Tally:  # for a plan at the root
    double wins, squares, margins
    int simulations

cdef struct Path:
    Node* nodes[MAX_PATH]  # from the root on
    int choosers[MAX_PATH]  # who chose each
    int length


cdef inline void add(Outcome* outcome, float weight, Outcome other) noexcept nogil:
    cdef int seat
    outcome.margin += weight * other.margin
    for seat in range(MAX_PLAYERS):
        outcome.utilities[seat] += weight * other.utilities[seat]


cdef inline float standing(const Node* parent, const Node* plan) noexcept nogil:
    """What a plan is chosen by. Its guess, which is in the mean, is corrected by how all the plans fared."""
    cdef float correction = ERROR_CORRELATION * parent.surprise / max(parent.visits, 1)
    return preference(plan.label, <float>plan.mean + correction / plan.visits)


@cython.final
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
        self.expand(self.add_node(0, 0), &self.root, self.plans, self.count)
        memset(self.tallies, 0, sizeof(self.tallies))
        while not self.must_stop() and self.nodes[0].visits < MAX_VISITS:
            if self.size > MAX_NODES - MAX_PATH * MAX_PLANS:
                self.cut_back()
            self.simulate()
        for i in range(self.count if self.nodes[0].visits else 0):
            self.report(i)

    cdef void cut_back(self) noexcept nogil:
        """A full tree is grown again on new samples. The plans at the root keep their means."""
        cdef int i
        self.size = 1 + self.count
        for i in range(1, self.size):
            self.nodes[i].child = 0
            memset(&self.nodes[i].fault, 0, sizeof(Outcome))

    cdef void report(self, int i) noexcept nogil:
        cdef Node* node = &self.nodes[1 + i]
        cdef Tally* tally = &self.tallies[i]
        cdef int n = tally.simulations
        cdef float caution = 0.02 if self.playout == NO_PLAYOUT else 0.5  # about a mean of few visits
        if n:
            self.results[i].value = Value(tally.wins / n, tally.margins / n)
            self.results[i].error = sqrtf(max(tally.squares - tally.wins * tally.wins / n, 0) + 0.01) / n
        self.results[i].rank = -1
        if node.visits:
            self.results[i].rank = standing(self.nodes, node) - caution / sqrtf(node.visits)

    cdef void simulate(self) noexcept nogil:
        cdef Plan plans[MAX_PLANS]
        cdef Outcome outcome
        cdef Path path
        cdef State s
        cdef Deal deal
        cdef Node* node = self.select(self.nodes)
        cdef Tally* tally = &self.tallies[node - self.nodes - 1]
        cdef Random random = mix(self.random + tally.simulations)
        cdef int n, added = 0, stride = EXPANSIONS if self.playout == NO_PLAYOUT else 1
        # 1. The n-th simulation of every root plan has the same cards, so that luck decides less.
        determinize(&self.root, &deal, self.random, tally.simulations)
        copy_state(&s, &self.root)
        s.hashed = self.playout == NO_PLAYOUT and self.evaluator.memory != NULL
        make_plan(&s, node.label)
        path.nodes[0], path.nodes[1], path.choosers[1], path.length = self.nodes, node, self.seat, 2

        # 2. Go down the tree, and on past its edge.
        while added < stride and not s.ending and path.length < MAX_PATH:
            if s.due:
                self.guess(node, &s)
                node.unseen = count(s.layouts[s.due_deck].unseen)
                node, path.choosers[path.length] = self.follow_card(node, due_card(&s, &deal)), CHANCE
                reveal(&s, node.label)
                self.guess(node, &s)
            else:
                if not node.child:
                    n = sensible_plans(&s, plans)
                    self.expand(node, &s, plans, n)
                    added += n > 1
                node, path.choosers[path.length] = self.select(node), s.turn
                make_plan(&s, node.label)
            path.nodes[path.length] = node
            path.length += 1
        self.depth = max(self.depth, path.length - 1)

        # 3. Value the leaf, and tell the nodes above it.
        if self.playout == LEARNED_POLICY and self.evaluator.weights:
            play_out_by_policy(self.evaluator.weights.policy, &s, &deal)
        elif self.playout != NO_PLAYOUT:
            play_out(&s, &deal, self.playout, &random)
        outcome = node.guess if added == EXPANSIONS else self.assess(&s)
        self.back_up(&path, &outcome)
        cdef float win = outcome.utilities[self.seat] - utility(Value(0, outcome.margin))
        tally.wins += win
        tally.squares += win * win
        tally.margins += outcome.margin
        tally.simulations += 1

    cdef void back_up(self, const Path* path, Outcome* outcome) noexcept nogil:
        cdef Node* parent
        cdef Node* node
        cdef int i, seat
        for i in range(path.length - 1, 0, -1):
            parent, node, seat = path.nodes[i - 1], path.nodes[i], path.choosers[i]
            node.visits += 1
            if seat == CHANCE:
                if node.guessed:
                    self.take_luck_out(parent, node, outcome)
                continue
            if node.guessed and node.visits <= 2:
                add(outcome, -GUESS_WEIGHT, outcome[0])
                add(outcome, GUESS_WEIGHT, node.guess)
            if node.guessed:
                parent.surprise += outcome.utilities[seat] - node.guess.utilities[seat]
            node.mean += (outcome.utilities[seat] - node.mean) / node.visits
        self.nodes[0].visits += 1

    cdef void take_luck_out(self, Node* parent, const Node* card, Outcome* outcome) noexcept nogil:
        """A card's luck is how far its guess is from the mean for all cards.

        At first the guess from before the card stands in for that mean. It can be off by a point or
        two, so the cards' own guesses take over as more of them are tried.
        """
        cdef Outcome total
        cdef int i = parent.child, cards = 0, earlier = -1
        if card.visits == 1:
            memset(&total, 0, sizeof(total))
            while i:
                add(&total, 1, self.nodes[i].guess)
                cards, earlier, i = cards + 1, earlier + self.nodes[i].visits, self.nodes[i].sibling
            add(&total, -cards, parent.guess)
            add(outcome, -earlier, parent.fault)  # this also puts right the simulations that came before
            memset(&parent.fault, 0, sizeof(Outcome))
            add(&parent.fault, 1 / (cards + LUCK_VARIANCE * (1 - <float>cards / parent.unseen)), total)
            add(outcome, earlier, parent.fault)
        add(outcome, 1, parent.guess)
        add(outcome, 1, parent.fault)
        add(outcome, -1, card.guess)

    cdef inline Node* select(self, const Node* parent) noexcept nogil:
        """The child with the highest upper bound."""
        cdef Node* node = &self.nodes[parent.child]
        cdef Node* best = node
        if not node.sibling:
            return node
        cdef float bound, best_bound = -1e9, doubt = self.doubt(parent)
        while node != self.nodes:
            if not node.visits:
                return node
            bound = standing(parent, node) + doubt / sqrtf(node.visits)
            if bound > best_bound:
                best, best_bound = node, bound
            node = &self.nodes[node.sibling]
        return best

    cdef inline float doubt(self, const Node* parent) noexcept nogil:
        """How far off the mean of one visit to a child may be."""
        cdef float visits = parent.visits + 2
        if self.playout != NO_PLAYOUT:
            return EXPLORE_PLAYOUTS * sqrtf(logf(visits))
        # Chances move less as they near 0 or 1. The fourth root lets a long search doubt the evaluator.
        cdef float chance = min(max(<float>self.nodes[parent.child].mean, <float>0.03), <float>0.97)
        cdef float explore = EXPLORE_ROOT if parent == self.nodes else EXPLORE
        return explore * 2 * sqrtf(chance * (1 - chance) * sqrtf(visits))

    cdef void expand(self, Node* parent, const State* s, const Plan* plans, int n) noexcept nogil:
        cdef Values values[MAX_PLANS]
        cdef bint guessing = self.playout == NO_PLAYOUT and n > 1
        cdef Node* node
        cdef int i
        if guessing:
            weigh_plans(&self.evaluator, s, plans, n, values)
        parent.child = self.size
        for i in range(n):
            node = self.add_node(plans[i], self.size + 1 if i + 1 < n else 0)
            if guessing:
                node.guess, node.guessed = self.outcome_of(values[i]), True
                node.visits, node.mean = 1, node.guess.utilities[s.turn]

    cdef inline Node* add_node(self, int label, int sibling) noexcept nogil:
        cdef Node* node = &self.nodes[self.size]
        memset(node, 0, sizeof(Node))
        node.label, node.sibling = label, sibling
        self.size += 1
        return node

    cdef inline Node* follow_card(self, Node* parent, int card) noexcept nogil:
        cdef int i = parent.child
        while i and self.nodes[i].label != card:
            i = self.nodes[i].sibling
        if not i:
            i = self.size
            self.add_node(card, parent.child)
            parent.child = i
        return &self.nodes[i]

    cdef inline void guess(self, Node* node, const State* s) noexcept nogil:
        if self.playout == NO_PLAYOUT and not node.guessed:
            node.guess, node.guessed = self.assess(s), True

    cdef Outcome assess(self, const State* s) noexcept nogil:
        go_to(&self.evaluator, s)
        return self.outcome_of(self.evaluator.values)

    cdef inline Outcome outcome_of(self, const Value* values) noexcept nogil:
        """Each seat plays for its own result."""
        cdef Outcome outcome
        cdef int seat
        outcome.margin = values[self.seat].margin
        for seat in range(MAX_PLAYERS):
            outcome.utilities[seat] = utility(values[seat])
        return outcome
