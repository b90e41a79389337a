# How the main search values the nodes of its graph, and which of them it visits next.
#
# A node's value is worked out afresh from its children's. So a move that was tried and failed leaves no
# trace in the values above it, and a proof replaces all that was guessed.

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport uint64_t
from libc.string cimport memcmp

from dsai._core.net.evaluator cimport preference, utility
from dsai._core.rules.plans cimport MAX_PLANS
from dsai._core.search.graph cimport (
    Edge, Graph, Node, Outcome, add, chance_of, child_of, is_won, nothing, surprise_of, value_for,
)

cdef extern from *:  # a .pxd cannot hold a constant that is not an int
    const uint64_t ALL_PLANS "~0ULL"  # a set of plans has a bit for each
    const float ERROR_CORRELATION "0.8f"  # between the evaluator's errors about two equal plans
    const float CORRELATION_GAP "0.33f"  # the gap between its guesses at which that is halved
    const float EXPLORE "0.015f"  # what the doubt about a plan counts for, at a node's first visits
    const float EXPLORE_ROOT "0.2f"  # and at the root, where trying a plan costs nothing but time
    const float TEMPERATURE "0.025f"  # how far below the best a guess may be, and still count for a quarter
    const float GUESS_WEIGHT "0.1f"  # the weight of a node's own guess at its first visit
    const float LUCK_VARIANCE "16.0f"  # of one card, over that of the error about the cards' mean
    const float HALF_WEIGHT_VISITS "6.0f"  # a card with these counts half as much as a proof

cdef struct Siblings:  # of the plans at one node
    int count
    int best
    float spread
    const Edge* edges
    Outcome values[MAX_PLANS]
    float preferences[MAX_PLANS]
    float doubts[MAX_PLANS]  # 0 for a proof


cdef inline float spread_of(float chance, float least) noexcept nogil:
    """How much a chance can move: less as it nears 0 or 1, but no less than the `least` chance can."""
    chance = min(max(chance, least), 1 - least)
    return 2 * sqrtf(chance * (1 - chance))


cdef inline void value_siblings(const Graph* graph, const Node* node, Siblings* siblings) noexcept nogil:
    """Value the plans of a node that has more than one.

    The evaluator errs alike about rival plans, the more so the nearer its guesses are. So what search has
    added to its guess about the most visited one is added in part to those that it has not followed as far.
    Otherwise each of them would have to be refuted before a line could show that all is lost.
    """
    cdef const Edge* edges = &graph.edges[node.edges]
    cdef const Node* child
    cdef const Node* main = &graph.nodes[edges[0].child]
    cdef float gap, near, share, sure, surest = -1e9
    cdef int i, n = 1
    siblings.edges, siblings.spread = edges, spread_of(chance_of(&node.value, node.seat), 0.03)
    while edges[n - 1].next:
        child = &graph.nodes[edges[n].child]
        main = child if child.visits > main.visits else main
        n += 1
    siblings.count, near = n, CORRELATION_GAP * siblings.spread
    for i in range(n):
        child = &graph.nodes[edges[i].child]
        siblings.values[i] = child.value
        siblings.doubts[i] = 0 if child.exact else child.doubt
        if child.visits < main.visits and not child.exact:
            gap = fabsf(chance_of(&child.guess, node.seat) - chance_of(&main.guess, node.seat))
            share = ERROR_CORRELATION * near * (child.doubt - main.doubt) / ((near + gap) * child.doubt)
            add(&siblings.values[i], share, surprise_of(main))
            add(&siblings.values[i], -share, surprise_of(child))
        siblings.preferences[i] = preference(
            edges[i].label, utility(value_for(graph, &siblings.values[i], node.seat)))
        sure = siblings.preferences[i] + is_won(child, node.seat)
        if sure > surest:
            siblings.best, surest = i, sure


cdef inline float exploration(const Node* node) noexcept nogil:
    """Below the root. A node with many visits is a search of its own, and explores more and more as one.

    Otherwise a plan that the net dislikes would never be tried, however long the search.
    """
    return min(EXPLORE * sqrtf(sqrtf(node.visits + 2)), EXPLORE_ROOT)


cdef inline int most_promising(
    const Node* node, const Siblings* siblings, float explore, uint64_t plans
) noexcept nogil:
    """Of these plans, the one with the highest upper bound that is not proved."""
    cdef float bound, best_bound = -1e9
    cdef int i, best = 0
    explore *= siblings.spread * sqrtf(sqrtf(node.visits + 2))
    for i in range(siblings.count):
        bound = siblings.preferences[i] + explore * siblings.doubts[i]
        if bound > best_bound and siblings.doubts[i] and plans >> i & 1:
            best, best_bound = i, bound
    return best


cdef inline int select(const Graph* graph, const Node* node, float explore, uint64_t plans) noexcept nogil:
    cdef Siblings siblings
    if not graph.edges[node.edges].next:
        return node.edges
    value_siblings(graph, node, &siblings)
    return node.edges + most_promising(node, &siblings, explore, plans)


cdef inline int follow(const Graph* graph, const Node* node) noexcept nogil:
    """As `select`, but by what the node's last update found, which saves weighing its plans up twice."""
    cdef int edge = node.edges + node.promising
    return select(graph, node, exploration(node), ALL_PLANS) if child_of(graph, edge).exact else edge


cdef inline void update_choice(const Graph* graph, Node* node) noexcept nogil:
    """A mean over the plans that may yet be the best, which narrows to the best as they are visited."""
    cdef Siblings siblings
    cdef Outcome total = nothing()
    cdef const Node* child
    cdef const Node* best
    cdef float weight, gap, weights = 0
    cdef int i
    cdef bint all_exact = True
    value_siblings(graph, node, &siblings)
    node.promising = most_promising(node, &siblings, exploration(node), ALL_PLANS)
    best = &graph.nodes[siblings.edges[siblings.best].child]
    for i in range(siblings.count):
        child = &graph.nodes[siblings.edges[i].child]
        all_exact &= child.exact
        gap = max(siblings.preferences[siblings.best] - siblings.preferences[i], <float>0) / (
            TEMPERATURE * siblings.spread * siblings.doubts[i] + <float>1e-4)
        weight = 1 + gap * gap
        weight = ((node.visits if child.exact else child.visits) + <float>0.4) / (weight * weight)
        add(&total, weight, siblings.values[i])
        weights += weight
    if all_exact:  # a proof takes no notice of the lead, or of progress
        for i in range(siblings.count):
            child = &graph.nodes[siblings.edges[i].child]
            if chance_of(&child.value, node.seat) > chance_of(&best.value, node.seat):
                best = child
        # Where a player cannot help themselves but may choose who wins, nothing is proved.
        for i in range(siblings.count if graph.players > 2 else 0):
            child = &graph.nodes[siblings.edges[i].child]
            if chance_of(&child.value, node.seat) == chance_of(&best.value, node.seat):
                all_exact &= memcmp(&child.value, &best.value, 3 * sizeof(float)) == 0
    if all_exact or is_won(best, node.seat):
        node.value, node.exact = best.value, True
        return
    # A long line holds many choices that were never checked, so the guesses along it keep some weight.
    weight = GUESS_WEIGHT / sqrtf(node.visits)
    node.value = nothing()
    add(&node.value, (1 - weight) / weights, total)
    add(&node.value, weight, node.guess)


cdef inline void update_chance(const Graph* graph, Node* node) noexcept nogil:
    """The mean guess for all the cards, and what search has added for those that it has tried.

    Plans differ by far less than the luck of one card, so a plain mean of a few cards would be useless. At
    first the guess from before the card stands in for the mean guess. It can be off by a point or two, so
    the cards' own guesses take over as more of them are tried.
    """
    cdef Outcome guesses = nothing(), surprise = nothing(), values = nothing()
    cdef const Node* child
    cdef int k, edge = node.edges, cards = 0, proved = 0
    cdef float weight, weights = 0.05
    while edge:
        child = &graph.nodes[graph.edges[edge].child]
        weight = HALF_WEIGHT_VISITS if child.exact else (
            HALF_WEIGHT_VISITS * child.visits / (child.visits + HALF_WEIGHT_VISITS))
        add(&guesses, 1, child.guess)
        add(&values, 1, child.value)
        add(&surprise, weight, surprise_of(child))
        cards, proved, weights = cards + 1, proved + child.exact, weights + weight
        edge = graph.edges[edge].next
    if proved == node.unseen:
        for k in range(4):
            node.value.of[k] = values.of[k] / cards
        node.exact = True
        return
    add(&guesses, -cards, node.guess)
    node.value = node.guess
    add(&node.value, 1 / (cards + LUCK_VARIANCE * (1 - <float>cards / node.unseen)), guesses)
    add(&node.value, 1 / weights, surprise)


cdef inline void update(const Graph* graph, Node* node) noexcept nogil:
    cdef const Edge* edge = &graph.edges[node.edges]
    if node.exact:  # the root may be, while some of its plans are not
        return
    if node.unseen:
        update_chance(graph, node)
    elif edge.next:
        update_choice(graph, node)
    else:
        node.value, node.exact = graph.nodes[edge.child].value, graph.nodes[edge.child].exact
