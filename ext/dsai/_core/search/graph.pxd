# The graph that the main search grows: one node for each position, however it was reached.

from libc.math cimport sqrtf
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from dsai._core.net.evaluator cimport Value
from dsai._core.rules.cards cimport count
from dsai._core.rules.plans cimport MAX_PLANS
from dsai._core.rules.state cimport State
from dsai._core.search.bounds cimport A_DRAW, A_WIN, secured_by_waiting

cdef enum:
    MAX_NODES = 700000
    MAX_EDGES = 1000000
    KEPT = 170000  # the most nodes and edges that outlive pruning. As many at the end are kept free
    INDEX_BITS = 20
    SLOTS = 1 << 19
    FIRST_SLOTS = 1 << 12
    MAX_PATH = 400
    FORCED = 511  # the label of a row of moves in which nobody has a choice
    MARGIN = 3

cdef struct Outcome:
    # The chances of the first three seats, which leave the fourth's, and then one seat's lead at the end.
    float of[4]

cdef struct Node:
    uint64_t key
    Outcome guess  # the evaluator's
    Outcome value
    float doubt  # 1 for a guess, and less with each visit
    int32_t visits
    int32_t edges  # the first, or 0
    uint8_t promising  # which of its plans to try next
    uint8_t seat  # to move
    uint8_t unseen  # where a card is due, how many it could be; otherwise 0
    uint8_t exact  # whether the chances in `value` are proved

cdef struct Edge:
    int32_t child
    int32_t next
    uint16_t label  # a plan, a card or FORCED

cdef struct Graph:
    int32_t size, edge_count
    uint32_t slot_mask  # the slots in use double as the graph grows, so that a small one stays in the cache
    int players
    int endings  # how many nodes were proved as they were added, since the search last cleared this
    int seat  # whose lead the outcomes hold
    # By key, the latest node, below a few more bits of the key. Never cleared: nodes hold their keys.
    uint32_t slots[SLOTS]
    Node nodes[MAX_NODES]
    Edge edges[MAX_EDGES]


cdef inline void add(Outcome* outcome, float weight, Outcome other) noexcept nogil:
    cdef int k
    for k in range(4):
        outcome.of[k] += weight * other.of[k]


cdef inline Outcome nothing() noexcept nogil:
    cdef Outcome outcome
    outcome.of = [0, 0, 0, 0]
    return outcome


cdef inline Outcome surprise_of(const Node* node) noexcept nogil:
    cdef Outcome surprise = node.value
    add(&surprise, -1, node.guess)
    return surprise


cdef inline float chance_of(const Outcome* outcome, int seat) noexcept nogil:
    return outcome.of[seat] if seat < 3 else 1 - outcome.of[0] - outcome.of[1] - outcome.of[2]


cdef inline Value value_for(const Graph* graph, const Outcome* outcome, int seat) noexcept nogil:
    """With more than two players, the others' leads are not kept."""
    cdef float sign = 1 if seat == graph.seat else -1 if graph.players == 2 else 0
    return Value(chance_of(outcome, seat), sign * outcome.of[<int>MARGIN])


cdef inline Outcome outcome_of(const Graph* graph, const Value* values) noexcept nogil:
    cdef Outcome outcome
    outcome.of = [values[0].win, values[1].win, values[2].win, values[graph.seat].margin]
    return outcome


cdef inline bint is_won(const Node* node, int seat) noexcept nogil:
    return node.exact and chance_of(&node.value, seat) == 1


cdef inline void clear(Graph* graph, int players, int seat) noexcept nogil:
    graph.size, graph.edge_count, graph.players, graph.seat = 1, 1, players, seat
    graph.slot_mask = FIRST_SLOTS - 1


cdef inline uint32_t tag_of(uint64_t key) noexcept nogil:
    return <uint32_t>(key >> 32) >> INDEX_BITS << INDEX_BITS


cdef inline int find(const Graph* graph, uint64_t key) noexcept nogil:
    """The tag saves most reads of a node that is not the one, and is seldom in the cache."""
    cdef uint32_t index = graph.slots[key & graph.slot_mask] ^ tag_of(key)
    return index if index < <uint32_t>graph.size and graph.nodes[index].key == key else 0


cdef inline void enter(Graph* graph, int index) noexcept nogil:
    cdef uint64_t key = graph.nodes[index].key
    cdef int slots = graph.slot_mask + 1
    graph.slots[key & graph.slot_mask] = tag_of(key) | index
    if slots < min(8 * index, SLOTS):
        memcpy(graph.slots + slots, graph.slots, slots * sizeof(uint32_t))
        graph.slot_mask += slots


cdef inline bint is_full(const Graph* graph) noexcept nogil:
    """Whether one more simulation might not fit. Each edge has at most one new node."""
    cdef int room = KEPT + MAX_PLANS * (MAX_PATH + 1)
    return graph.size > MAX_NODES - room or graph.edge_count > MAX_EDGES - room


cdef inline int add_node(Graph* graph, const State* s, uint64_t key, Outcome guess) noexcept nogil:
    cdef Node* node = &graph.nodes[graph.size]
    node.key, node.seat, node.exact, node.visits, node.edges = key, s.turn, s.ending != 0, 0, 0
    node.doubt, node.promising = 1, 0
    node.unseen = count(s.layouts[s.due_deck].unseen) if s.due else 0
    node.guess = node.value = guess
    if not s.ending:
        settle_by_bounds(graph, node, s)
    graph.endings += node.exact
    enter(graph, graph.size)
    graph.size += 1
    return graph.size - 1


cdef inline void settle_by_bounds(const Graph* graph, Node* node, const State* s) noexcept nogil:
    cdef int seat, secured, draws = 0
    for seat in range(graph.players):
        secured = secured_by_waiting(s, seat)
        draws += secured == A_DRAW
        if secured == A_WIN or draws == 2:
            settle(graph, node, seat, <float>0.5 * secured)
            return


cdef inline void visit(Node* node) noexcept nogil:
    node.visits += 1
    node.doubt = <float>1 / sqrtf(1 + node.visits)


cdef inline int add_edge(Graph* graph, int child, int next, int label) noexcept nogil:
    graph.edges[graph.edge_count] = Edge(child, next, label)
    graph.edge_count += 1
    return graph.edge_count - 1


cdef inline Node* child_of(const Graph* graph, int edge) noexcept nogil:
    return <Node*>&graph.nodes[graph.edges[edge].child]


cdef inline int edge_of(const Graph* graph, const Node* node, int label) noexcept nogil:
    cdef int edge = node.edges
    while edge and graph.edges[edge].label != label:
        edge = graph.edges[edge].next
    return edge


cdef inline void settle(const Graph* graph, Node* node, int seat, float chance) noexcept nogil:
    """Note a proof of one seat's chance. With more than two players it must be a sure win."""
    cdef int other
    for other in range(3):
        node.value.of[other] = chance if other == seat else (1 - chance) * (other < graph.players)
    node.exact = True


cdef inline int edges_from(const Graph* graph, int least_visits) noexcept nogil:
    """How many edges leave the nodes with so many visits."""
    cdef int index, edge, total = 0
    for index in range(1, graph.size):
        edge = graph.nodes[index].edges if graph.nodes[index].visits >= least_visits else 0
        while edge:
            total, edge = total + 1, graph.edges[edge].next
    return total


cdef inline Node* prune(Graph* graph, const Node* root) noexcept nogil:
    """Keep the most visited part of the graph below a root, and return where that root is then.

    A node that loses its children keeps the value that they gave it. What is kept is copied, breadth first,
    to the end of the arrays and then back to their start. The old node's visits say where it went.
    """
    cdef Node* nodes = graph.nodes + MAX_NODES - KEPT
    cdef Edge* edges = graph.edges + MAX_EDGES - KEPT
    cdef Node* child
    cdef int old, index = 1, size = 2, edge_count = 1, least_visits = 2
    while edges_from(graph, least_visits) > KEPT - MAX_PLANS - 2:
        least_visits += 1 + least_visits // 2
    nodes[1] = root[0]
    while index < size:
        old = nodes[index].edges if nodes[index].visits >= least_visits or index == 1 else 0
        nodes[index].edges = edge_count if old else 0
        while old:
            child = child_of(graph, old)
            if child.visits >= 0:
                nodes[size] = child[0]
                child.visits, size = -size, size + 1
            edges[edge_count] = Edge(-child.visits, edge_count + 1, graph.edges[old].label)
            old = graph.edges[old].next
            if not old:
                edges[edge_count].next = 0
            edge_count += 1
        index += 1
    memcpy(graph.nodes + 1, nodes + 1, (size - 1) * sizeof(Node))
    memcpy(graph.edges + 1, edges + 1, (edge_count - 1) * sizeof(Edge))
    graph.size, graph.edge_count = size, edge_count
    for index in range(1, size):
        enter(graph, index)
    return &graph.nodes[1]
