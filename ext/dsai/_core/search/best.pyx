"""The main search: best-first on a graph of public states, in turns with the solver.

A turned card is a branch of the graph like a plan, so no choice depends on a card before it is seen.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from dsai._core.machine.processor cimport PORTABLE, ForVectors, chosen_path, prefer_huge_pages, prefetch
from dsai._core.net.evaluator cimport appraise, expect, go_to, keep_view, preference, use_kept_view, utility
from dsai._core.rules.cards cimport Cards, bit, count
from dsai._core.rules.deals cimport Deal, determinize, due_card
from dsai._core.rules.moves cimport reveal
from dsai._core.rules.plans cimport MAX_PLANS, Plan, make_plan, moves_cards, play_forced, sensible_plans
from dsai._core.rules.random cimport Random, any_card
from dsai._core.rules.state cimport TURNS, State, copy_state, mover, state_key
from dsai._core.search.backup cimport (
    ALL_PLANS, EXPLORE_ROOT, Siblings, exploration, follow, select, update, value_siblings,
)
from dsai._core.search.base cimport FOR_MORE, FOR_VALUES, NO_PLAN, RootPlan, Search
from dsai._core.search.graph cimport (
    FORCED, MAX_NODES, MAX_PATH, Graph, Node, add_edge, add_node, child_of, clear, edge_of, find,
    is_full, is_won, outcome_of, prune, settle, visit,
)
from dsai._core.search.solver cimport ANY_TIME, Solver, empty_table, ends_after, solve
from dsai._core.search.timing cimport is_worth_going_on
from dsai._core.search.trends cimport Trends, estimate_plans, note_round, optimism, start_trends

cdef enum:
    EXPANSIONS = 2  # the choices that a simulation adds to the graph
    ROUND = 128  # nodes between turns of the solver
    STEPS_PER_NODE = 32  # the solver's steps that take as long as one node, and count as one
    SHORTEST_WIN_STEPS = 1 << 17  # the most that is spent on the shortest win

cdef float EXPLORE_ALL = 0.5  # in place of EXPLORE_ROOT, where every plan's value is wanted
cdef float SHARPNESS = 1.07  # the net learned from play without search, which makes less of an advantage
cdef double SHORTEST_WIN_SHARE = 0.03  # of the limits, where the search may stop early
cdef double PRUNING_SECONDS = 0.1  # with less time than this left, a full graph ends the search

cdef struct Tables:
    Solver solver
    Graph graph


@cython.final
cdef class Best(Search):
    cdef Tables* tables
    cdef Graph* graph
    cdef Solver* solver
    cdef Node* top  # the root's node
    cdef int quickest  # the plan that wins soonest, or -1
    cdef bint wants_values  # of every plan, and not only the best
    cdef int unseen  # cards, in all the layouts
    cdef int inherited  # the root's visits before this search
    cdef uint64_t share  # this thread's plans
    cdef Trends trends

    def __cinit__(self):
        self.tables = <Tables*>calloc(1, sizeof(Tables))
        if not self.tables:
            raise MemoryError
        prefer_huge_pages(self.tables, sizeof(Tables))
        self.graph, self.solver, self.keeps_values = &self.tables.graph, &self.tables.solver, True
        self.sharpness = SHARPNESS

    def __dealloc__(self):
        free(self.tables)

    cdef void think(self) noexcept nogil:
        cdef int64_t until
        cdef bint looked_for_shortest = self.root.rules.mode != TURNS
        if not (self.goes_on and self.purpose == FOR_MORE):
            self.begin()
        # Prove and simulate by turns. Once there is a way to win, look for the shortest.
        while True:
            if not looked_for_shortest and self.quickest < 0 and self.wins():
                self.find_shortest_win(ANY_TIME, SHORTEST_WIN_STEPS)
                looked_for_shortest = True
            if self.is_settled() or self.must_stop() or self.early and self.is_clear():
                break
            if is_full(self.graph):
                if self.seconds_left() < PRUNING_SECONDS:
                    break
                self.top = prune(self.graph, self.top)
            self.prove(self.trends.rounds % self.count)
            until = self.evaluator.calls + ROUND
            while self.evaluator.calls < until and not (
                    self.is_settled() or self.must_stop() or is_full(self.graph)):
                if chosen_path != PORTABLE:
                    simulate_with_vectors(self)
                else:
                    self.simulate()
            note_round(&self.trends, self.graph, self.top)
        self.report()

    cdef void begin(self) noexcept nogil:
        """In a game, most of the last search's graph lies below the move that was played."""
        cdef int deck
        if not (self.goes_on and self.graph.size < MAX_NODES // 2
                and (self.graph.seat == self.seat or self.graph.players == 2)):
            clear(self.graph, self.root.rules.players, self.seat)
            empty_table(self.solver)
        self.graph.endings = 1
        self.set_root()
        start_trends(&self.trends, self.count)
        self.wants_values = self.purpose == FOR_VALUES or self.purpose == FOR_MORE
        self.quickest, self.share, self.inherited, self.unseen = -1, self.own_share(), self.top.visits, 0
        for deck in range(self.root.rules.decks):
            self.unseen += count(self.root.layouts[deck].unseen)
        if self.root.rules.mode == TURNS and count(mover(&self.root).unseen) < 4:
            self.find_shortest_win(0, ROUND * STEPS_PER_NODE)

    cdef bint is_clear(self) noexcept nogil:
        """To learn as much again as it knows, the search must also match what it inherited."""
        if self.trends.rounds < 2 or self.top.visits == self.inherited:
            return False
        estimate_plans(&self.trends, self.graph, self.top, self.unseen, self.results)
        cdef double cost = self.share_used() * self.top.visits / (self.top.visits - self.inherited)
        return not is_worth_going_on(self.results, self.count, cost)

    cdef void set_root(self) noexcept nogil:
        self.top = &self.graph.nodes[self.node_of(&self.root)]
        if not self.top.edges or self.graph.edges[self.top.edges].label == FORCED:
            self.expand(self.top, &self.root, self.plans, self.count)

    cdef inline Node* child(self, int i) noexcept nogil:
        return child_of(self.graph, self.top.edges + i)

    cdef uint64_t own_share(self) noexcept nogil:
        """Threads that all searched every plan would find the same. So the plans are dealt out, best first,
        to and fro. Threads that are left over take a plan too, and meet other cards."""
        cdef int i, j, place, hands = min(self.threads, self.count)
        cdef uint64_t share = 0
        for i in range(self.count):
            place = 0
            for j in range(self.count):
                place += self.results[j].rank > self.results[i].rank or (
                    self.results[j].rank == self.results[i].rank and j < i)
            place %= 2 * hands
            share |= <uint64_t>(min(place, 2 * hands - 1 - place) == self.thread % hands) << i
        return share

    cdef inline uint64_t open_plans(self) noexcept nogil:
        """This thread's plans that are not proved, or once they all are, the others'."""
        cdef uint64_t plans = 0
        cdef int i
        for i in range(self.count):
            plans |= <uint64_t>(not self.child(i).exact) << i
        return plans & self.share or plans

    cdef inline int wins(self) noexcept nogil:
        cdef int i, wins = 0
        for i in range(self.count):
            wins += is_won(self.child(i), self.seat)
        return wins

    cdef inline bint is_solved(self) noexcept nogil:
        cdef int i
        for i in range(self.count):
            if not self.child(i).exact:
                return False
        return True

    cdef inline bint is_settled(self) noexcept nogil:
        """One sure win settles the move. But the other wins may be shorter, and a hint wants every value."""
        return self.is_solved() or not self.wants_values and self.wins()

    cdef double ask_solver(self, int i, int ends, double alpha, int64_t steps) noexcept nogil:
        """The chance after a root plan, or -1 if that takes too many steps."""
        cdef State s
        copy_state(&s, &self.root)
        make_plan(&s, self.plans[i])
        self.solver.steps, self.solver.seat = steps, self.seat
        cdef double chance = solve(self.solver, &s, ends_after(ends, self.plans[i]), alpha, 1)
        self.evaluator.calls += (steps - max(self.solver.steps, 0)) // STEPS_PER_NODE
        return chance if self.solver.steps >= 0 else -1

    cdef void prove(self, int i) noexcept nogil:
        """Give the solver a turn. The more cards are left or unseen, the less likely it is to finish.

        While the graph runs into no ending, it has next to no hope.
        """
        cdef int deck, left = 0, endings = self.graph.endings
        self.graph.endings = 0
        for deck in range(self.root.rules.decks):
            left += 52 - self.root.score[deck]
        if self.root.rules.mode != TURNS or self.unseen > 24 or not endings:
            return
        cdef int hardness = 2 + max(left - 40, 0) // 3 + self.unseen // 3
        cdef int steps = (16 if self.wants_values else 2) * ROUND // hardness
        steps = STEPS_PER_NODE * min(steps, (self.max_nodes - self.evaluator.calls) // 2)
        while not self.open_plans() >> i & 1:
            i = (i + 1) % self.count
        cdef double chance = self.ask_solver(i, ANY_TIME, 0, steps)
        # With more players the solver takes all the others to be allies, so only a sure win is a proof.
        if chance == 1 or chance >= 0 and self.root.rules.players == 2:
            settle(self.graph, self.child(i), self.seat, chance)

    cdef void find_shortest_win(self, int most_ends, int64_t steps) noexcept nogil:
        """Look for the plan that wins within the fewest `end` moves."""
        cdef int64_t until = self.evaluator.calls + steps // STEPS_PER_NODE
        cdef int i, ends = 0
        cdef double chance
        while ends <= most_ends:
            for i in range(self.count):
                chance = -1
                if self.child(i).exact and not is_won(self.child(i), self.seat):
                    continue
                while chance < 0:
                    if self.evaluator.calls >= until or ends and self.must_stop():
                        return
                    if ends and self.early and self.share_used() > SHORTEST_WIN_SHARE:
                        return
                    chance = self.ask_solver(i, ends, 1 - 1e-9, min(steps, ROUND * STEPS_PER_NODE))
                    self.evaluator.calls += ends > 0
                if chance == 1:
                    settle(self.graph, self.child(i), self.seat, 1)
                    self.quickest = i
                    return
            ends += 1

    cdef inline void simulate(self) noexcept nogil:
        cdef Graph* graph = self.graph
        cdef Plan plans[MAX_PLANS]
        cdef Node* path[MAX_PATH]
        cdef Node* node = self.top
        cdef State s
        cdef Deal deal
        cdef bint dealt = False
        cdef int n, edge, length = 0, added = 0
        cdef int64_t calls = self.evaluator.calls
        cdef float explore = EXPLORE_ALL if self.wants_values else EXPLORE_ROOT
        copy_state(&s, &self.root)
        while not length or not node.exact and length < MAX_PATH and (node.edges or added < EXPANSIONS):
            if s.due:
                if not dealt:  # the n-th visit has the same cards in rival lines, so that luck decides less
                    determinize(&s, &deal, self.random, node.visits)
                edge = self.turn_card(node, &s, &deal, &dealt)
            elif node.edges:
                edge = follow(graph, node) if length else select(graph, node, explore, self.open_plans())
                if graph.edges[edge].label == FORCED:
                    play_forced(&s)
                else:
                    make_plan(&s, graph.edges[edge].label)
            else:
                n = sensible_plans(&s, plans)
                if n > 1:
                    self.expand(node, &s, plans, n)
                    added += 1
                    edge = select(graph, node, exploration(node), ALL_PLANS)
                    make_plan(&s, graph.edges[edge].label)
                else:
                    play_forced(&s)
                    edge = node.edges = add_edge(graph, self.node_after(node, &s), 0, FORCED)
            visit(node)
            path[length], node = node, child_of(graph, edge)
            length += 1
        self.depth = max(self.depth, length)
        self.evaluator.calls += calls == self.evaluator.calls  # so that a limit of nodes is always reached
        for n in range(length - 1, -1, -1):
            update(graph, path[n])

    cdef inline int turn_card(self, Node* node, State* s, const Deal* deal, bint* dealt) noexcept nogil:
        cdef Graph* graph = self.graph
        cdef int card = due_card(s, deal), edge = edge_of(graph, node, card)
        cdef Cards unproved = s.layouts[s.due_deck].unseen
        cdef Random random = self.random + node.visits
        dealt[0] = True
        if edge and child_of(graph, edge).exact:  # there is more to learn from another card
            edge = node.edges
            while edge:
                unproved ^= bit(graph.edges[edge].label) * child_of(graph, edge).exact
                edge = graph.edges[edge].next
            if unproved:
                card, dealt[0] = any_card(&random, unproved), False
            edge = edge_of(graph, node, card)
        reveal(s, card)
        if not edge:
            edge = node.edges = add_edge(graph, self.node_of(s), node.edges, card)
        return edge

    cdef inline int node_of(self, const State* s) noexcept nogil:
        cdef uint64_t key = state_key(s)
        expect(&self.evaluator, key)
        cdef int index = find(self.graph, key)
        if index:
            return index
        go_to(&self.evaluator, s)
        return add_node(self.graph, s, key, outcome_of(self.graph, self.evaluator.values))

    cdef inline int node_after(self, const Node* node, const State* s) noexcept nogil:
        """Where forced moves have led. A choice is about to be expanded, and needs no guess of its own."""
        if s.due or s.ending:
            return self.node_of(s)
        cdef uint64_t key = state_key(s)
        return find(self.graph, key) or add_node(self.graph, s, key, node.guess)

    cdef inline void expand(self, Node* node, const State* s, const Plan* plans, int n) noexcept nogil:
        cdef Graph* graph = self.graph
        cdef State children[MAX_PLANS]
        cdef uint64_t keys[MAX_PLANS]
        cdef float liked, best_liked = -1e9
        cdef bint viewed
        cdef int i, child, first = graph.edge_count
        for i in range(n):
            copy_state(&children[i], s)
            make_plan(&children[i], plans[i])
            keys[i] = state_key(&children[i])
            prefetch(&graph.slots[keys[i] & graph.slot_mask])
            expect(&self.evaluator, keys[i])
        for i in range(n):
            child = find(graph, keys[i])
            if not child:
                viewed = appraise(&self.evaluator, &children[i])
                child = add_node(graph, &children[i], keys[i], outcome_of(graph, self.evaluator.values))
                liked = preference(plans[i], utility(self.evaluator.values[s.turn]))
                if viewed and liked > best_liked:
                    best_liked = liked
                    keep_view(&self.evaluator)
            add_edge(graph, child, first + i + 1 if i + 1 < n else 0, plans[i])
        use_kept_view(&self.evaluator)
        node.edges = first

    cdef void report(self) noexcept nogil:
        cdef RootPlan* found
        cdef const Node* child
        cdef int i
        estimate_plans(&self.trends, self.graph, self.top, self.unseen, self.results)
        for i in range(self.count):
            found, child = &self.results[i], self.child(i)
            if not child.exact and self.root.rules.players == 2:
                found.value.win -= optimism(found.value.win, self.top.visits)
            found.exact = child.exact and self.root.rules.mode == TURNS
            found.rank += i == self.quickest
            if self.is_solved():  # then the lead and progress only break ties
                found.rank += 1e5 * found.value.win
                found.rank += moves_cards(self.plans[i]) * (found.value.win == 0)  # lose without delay

    cdef int favourite(self, const State* s) noexcept nogil:
        cdef Siblings siblings
        cdef int index = find(self.graph, state_key(s))
        if not (index and self.graph.nodes[index].edges):
            return NO_PLAN
        value_siblings(self.graph, &self.graph.nodes[index], &siblings)
        return self.graph.edges[self.graph.nodes[index].edges + siblings.best].label


cdef ForVectors simulate_with_vectors(Best search) noexcept nogil:
    search.simulate()
