# The smaller set of moves that search uses.
#
# Two kinds of move make no progress: handing part of a run from a card to its twin, and clearing a
# column that has no face-down cards. The first serves only to free a card that goes up, and the second
# only to make room for a king. Both can wait until that moment, so a plan joins each to the move that it
# serves. Every plan is then progress or `end`, and no line of search can go round in circles.
# docs/architecture.md says how the race and the one-deck game differ.
#
# A plan names cards and never a column, so it holds in all positions that share a key.

from libc.stdint cimport uint16_t

from dsai._core.rules.cards cimport (
    FIRST_KING, KINGS, Cards, children, has, highest, lowest, parents_of, twin, twins,
)
from dsai._core.rules.moves cimport (
    END, FOUNDATION, Move, add_endings, add_going_up, forced_aces, make_move, may_keep_turn, move_cards,
    move_of, placeable,
)
from dsai._core.rules.state cimport Layout, State, column_of, cover_of, mover, pile_distance, waste_top

# The low 9 bits are a Move whose column is always 0, meaning "some column". For a king that needs a
# column cleared, the bits above hold one more than the first card of the run that makes way.
ctypedef uint16_t Plan

cdef enum:
    MAX_PLANS = 64


cdef inline int plan_card(Plan plan) noexcept nogil:
    return plan >> 3 & 63


cdef inline bint goes_up(Plan plan) noexcept nogil:
    return plan & 7 == FOUNDATION


cdef inline bint moves_cards(Plan plan) noexcept nogil:
    return plan & 511 < END


cdef inline Cards reachable(const Layout* layout) noexcept nogil:
    """The column cards that are last, or will be once their twin takes over what lies on them."""
    return layout.tails | layout.face_up & twins(layout.tails)


cdef inline int sensible_plans(const State* s, Plan* plans) noexcept nogil:
    """Write the plans of an unfinished game to `plans`, and return how many there are."""
    cdef Layout* layout = mover(s)
    cdef Cards top = waste_top(layout)
    cdef Cards cards = forced_aces(s)
    cdef Cards clearable, runs
    cdef int n
    if cards:  # all of them must go, so their order is no choice
        plans[0] = move_of(lowest(cards), FOUNDATION)
        return 1
    n = add_going_up((reachable(layout) | top) & s.wanted, plans)

    clearable = layout.heads & ~layout.lids & children(layout.tails)
    cards = (layout.lids | top) & placeable(layout)
    if may_keep_turn(s):  # clearing cannot wait, as it decides which turned cards keep the turn
        cards |= clearable
    while cards:
        plans[n] = move_of(lowest(cards), 0)
        n += 1
        cards &= cards - 1

    cards = (layout.lids | top) & KINGS if clearable and not layout.empty else 0
    while cards:
        runs = clearable
        while runs:
            plans[n] = move_of(lowest(cards), 0) | (lowest(runs) + 1) << 9
            n += 1
            runs &= runs - 1
        cards &= cards - 1
    # A racer says `done` only after a whole pass without progress. Sooner, it would seem to have hung.
    return add_endings(s, plans, n, s.idle[s.turn] > layout.size)


cdef inline int better_to_cover(const State* s, int card) noexcept nogil:
    """Of a card and its twin, the one that is further from going up."""
    cdef int first = min(card, twin(card))
    return first if pile_distance(s, first) >= pile_distance(s, twin(first)) else twin(first)


cdef inline Move next_step(const State* s, Plan plan) noexcept nogil:
    """The legal move that carries a plan out, or prepares it."""
    cdef Layout* layout = mover(s)
    cdef int card = plan_card(plan)
    cdef Cards targets
    if not moves_cards(plan):
        return plan
    if goes_up(plan):
        if has(layout.face_up & ~layout.tails, card):
            return move_of(cover_of(layout, card), column_of(layout, twin(card)))
        return plan
    if card >= FIRST_KING:
        if layout.empty:
            return move_of(card, lowest(layout.empty))
        card = (plan >> 9) - 1
    targets = parents_of(card) & layout.tails
    if targets & (targets - 1):
        return move_of(card, column_of(layout, better_to_cover(s, lowest(targets))))
    return move_of(card, column_of(layout, highest(targets)))


cdef inline bint prepares(Move step, Plan plan) noexcept nogil:
    return step >> 3 != plan_card(plan)


cdef inline void make_plan(State* s, Plan plan) noexcept nogil:
    cdef Move step = next_step(s, plan)
    if prepares(step, plan):
        move_cards(s, step)
        step = next_step(s, plan)
    make_move(s, step)


cdef inline void play_forced(State* s) noexcept nogil:
    """Play on until someone has a choice, a card is due or the game is over."""
    cdef Plan plans[MAX_PLANS]
    while not (s.ending or s.due) and sensible_plans(s, plans) == 1:
        make_plan(s, plans[0])


cdef inline tuple steps_of(const State* start, Plan plan):
    """A plan's moves, for Python."""
    cdef State s = start[0]
    cdef Move step = next_step(&s, plan)
    if not prepares(step, plan):
        return (step,)
    move_cards(&s, step)
    return step, next_step(&s, plan)


cdef inline void tidy(State* s) noexcept nogil:
    """Choose one of the arrangements that the mover can reach by handing runs between twins.

    They all have the same plans. A choice made in the tidy one is the same from each of them, so an
    engine that is asked afresh in the middle of a plan goes on with it.
    """
    cdef Layout* layout = mover(s)
    cdef Cards covered = reachable(layout) & ~layout.tails
    cdef int card
    while covered:
        card = lowest(covered)
        if better_to_cover(s, card) != card:
            move_cards(s, move_of(cover_of(layout, card), column_of(layout, twin(card))))
        covered &= covered - 1
