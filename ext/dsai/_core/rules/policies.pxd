# Ways to choose a move without search.

from dsai._core.rules.cards cimport (
    ACES, KINGS, Cards, bit, children, children_of_pairs, count, has, highest, lowest, nth, parents_of, twins,
)
from dsai._core.rules.moves cimport (
    END, FOUNDATION, MAX_MOVES, Move, forced_aces, legal_moves, move_of, placeable,
)
from dsai._core.rules.plans cimport (
    MAX_PLANS, Plan, goes_up, moves_cards, next_step, plan_card, reachable, sensible_plans, tidy,
)
from dsai._core.rules.random cimport Random, below
from dsai._core.rules.state cimport (
    COLUMNS, RACE, TURNS, Layout, State, column_of, copy_state, cover_of, idle_limit, lead, mover, waste_top,
)

cdef enum:
    RANDOM
    GREEDY
    BOOK


cdef inline Move listed_random_move(const State* s, Random* random) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int n = legal_moves(s, moves)
    return moves[below(random, n)]


cdef inline Move random_move(const State* s, Random* random) noexcept nogil:
    """Any legal move. Listing them takes branches that no processor can predict, so mostly we only count."""
    cdef Layout* layout = mover(s)
    cdef Cards top = waste_top(layout)
    cdef Cards rising = (layout.tails | top) & s.wanted
    cdef Cards shifting = (layout.face_up | top) & children(layout.tails)
    cdef Cards second = shifting & children_of_pairs(layout.tails)
    cdef Cards kings = (layout.lids | top) & KINGS & (0 - <Cards>(layout.empty != 0))
    cdef Cards aces = rising & ACES
    cdef int chosen, shifts, card
    if kings | aces | s.rules.mode:
        return listed_random_move(s, random)
    shifts = count(shifting)
    chosen = below(random, 1 + shifts + count(rising) + count(second)) - 1
    if chosen < 0:
        return END
    if chosen < shifts:
        card = nth(shifting, chosen)
        return move_of(card, column_of(layout, lowest(parents_of(card) & layout.tails)))
    chosen -= shifts
    if chosen < count(rising):
        return move_of(nth(rising, chosen), FOUNDATION)
    card = nth(second, chosen - count(rising))
    return move_of(card, column_of(layout, highest(parents_of(card) & layout.tails)))


cdef inline int greedy_card(const Layout* layout, Cards cards) noexcept nogil:
    """Of some column cards, the one that turns a card on the most face-down cards, or else the leftmost."""
    cdef int card, column, rank, best = -1, best_rank = -1
    while cards:
        card = lowest(cards)
        column = column_of(layout, card)
        rank = 8 * layout.hidden[column] * has(layout.lids, card) + COLUMNS - column
        if rank >= best_rank:  # within a column, the card nearest its bottom
            best, best_rank = card, rank
        cards &= cards - 1
    return best


cdef inline Move to_leftmost_column(const Layout* layout, int card) noexcept nogil:
    if has(KINGS, card):
        return move_of(card, lowest(layout.empty))
    return move_of(card, column_of(layout, greedy_target(layout, parents_of(card) & layout.tails)))


cdef inline int greedy_target(const Layout* layout, Cards targets) noexcept nogil:
    cdef int first = lowest(targets)
    targets &= targets - 1
    if targets and column_of(layout, lowest(targets)) < column_of(layout, first):
        return lowest(targets)
    return first


cdef inline Move greedy_move(const State* s) noexcept nogil:
    """The fixed yardstick of docs/engines.md. It never changes."""
    cdef Layout* layout = mover(s)
    cdef Cards top = waste_top(layout)
    cdef Cards wanted = forced_aces(s) or s.wanted
    cdef Cards fits = placeable(layout)
    cdef Cards cards
    if layout.tails & wanted:
        return move_of(greedy_card(layout, layout.tails & wanted), FOUNDATION)
    if top & wanted:
        return move_of(lowest(top), FOUNDATION)
    if layout.lids & fits:
        return to_leftmost_column(layout, greedy_card(layout, layout.lids & fits))
    if top & fits:
        return to_leftmost_column(layout, lowest(top))
    cards = layout.face_up & twins(layout.tails) & wanted
    if cards:
        return to_leftmost_column(layout, cover_of(layout, greedy_card(layout, cards)))
    cards = layout.heads & ~layout.lids & children(layout.tails)
    if cards:
        return to_leftmost_column(layout, greedy_card(layout, cards))
    return END


cdef inline Cards ready_cards(const Layout* layout) noexcept nogil:
    """The cards that could go up at once, were they wanted."""
    return reachable(layout) | waste_top(layout)


cdef inline bint book_holds_back(const State* s, int card) noexcept nogil:
    """Whether a card that could go up helps a rival more than us, or is needed below."""
    cdef Layout* layout = mover(s)
    cdef Cards theirs = 0
    cdef int deck
    if s.rules.mode != TURNS or lead(s, s.turn) <= 0 and 2 * s.idle[0] >= idle_limit(s):
        return False  # holding on would lose the game, or the card to someone quicker
    for deck in range(s.rules.decks):
        if deck != s.turn:
            theirs |= ready_cards(&s.layouts[deck])
    if has(theirs, card) or has(ready_cards(layout), card + 4):
        return False  # they would take the place, or we follow it up ourselves
    if has(theirs, card + 4):
        return True
    return has(layout.face_up, card) and children(bit(card)) & (layout.lids | waste_top(layout)) != 0


cdef inline int book_rank(const State* s, Plan plan) noexcept nogil:
    cdef Layout* layout = mover(s)
    cdef int card = plan_card(plan)
    if not moves_cards(plan):
        return 0 if plan == END else -2
    if has(layout.lids, card):  # turn face-down cards, the deepest column first
        return 10 + 2 * layout.hidden[column_of(layout, card)] + goes_up(plan)
    if goes_up(plan):
        return -1 if book_holds_back(s, card) else 5 + (s.rules.mode == RACE) * 20
    return 2 if has(waste_top(layout), card) else -1


cdef inline Move book_move(const State* s) noexcept nogil:
    """The usual advice. Plans see to it that a column is emptied only with a king ready."""
    cdef Plan plans[MAX_PLANS]
    cdef State tidied
    cdef int i, best = 0
    copy_state(&tidied, s)
    tidy(&tidied)
    for i in range(1, sensible_plans(&tidied, plans)):
        if book_rank(&tidied, plans[i]) > book_rank(&tidied, plans[best]):
            best = i
    return next_step(s, plans[best])


cdef inline Move policy_move(const State* s, int policy, Random* random) noexcept nogil:
    if policy == GREEDY:
        return greedy_move(s)
    return book_move(s) if policy == BOOK else random_move(s, random)
