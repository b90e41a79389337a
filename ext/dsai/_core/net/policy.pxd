# The learned policy: a table of weights for a few facts about each plan. It is much faster
# than judging each plan with the net, so search uses it to order plans and to play games out.

from dsai._core.rules.cards cimport (
    KINGS, Cards, bit, children, count, has, highest, lowest, parents, parents_of, twin,
)
from dsai._core.rules.deals cimport Deal, reveal_from
from dsai._core.rules.moves cimport END, placeable
from dsai._core.rules.plans cimport (
    MAX_PLANS, Plan, goes_up, make_plan, moves_cards, plan_card, sensible_plans,
)
from dsai._core.rules.policies cimport BOOK, ready_cards
from dsai._core.rules.state cimport (
    RACE, Layout, State, column_of, deck_of, idle_limit, lead, mover, pile_distance, seat_after,
)

cdef enum:
    LEARNED_POLICY = BOOK + 1  # one more policy
    FACTS = 10
    KINDS = 8
    ANSWERS = 64  # at most, to each fact
    POLICY_WEIGHTS = KINDS * FACTS * ANSWERS


cdef inline int whereabouts(const State* s, int seat, int card) noexcept nogil:
    """0 on the foundations (or above the king), 1 ready, 2 covered, 3 unseen, 4 in the talon."""
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    if card >= 52 or has(s.played[seat], card):
        return 0
    if has(ready_cards(layout), card):
        return 1
    return 2 if has(layout.face_up, card) else 3 if has(layout.unseen, card) else 4


cdef inline void card_facts(const State* s, int card, int* facts) noexcept nogil:
    cdef Layout* layout = mover(s)
    cdef int me = s.turn, rival = seat_after(s, s.turn)
    cdef int column = column_of(layout, card)
    cdef Cards targets = parents_of(card) & layout.tails
    cdef Cards needers = children(bit(card))
    cdef Cards uncovered
    if has(layout.face_up, card):
        uncovered = layout.run[column] & parents_of(card)
    else:
        uncovered = bit(layout.talon[layout.waste - 2]) if layout.waste > 1 else 0
    facts[2] = 4 * (card >> 2) + min(pile_distance(s, card), 3)
    facts[3] = 8 * layout.hidden[column] * has(layout.face_up, card) + 4 * has(layout.heads, card) + (
        (layout.empty != 0) + 2 * (layout.lids & KINGS != 0))
    facts[4] = 5 * whereabouts(s, rival, card) + whereabouts(s, rival, card + 4) + 25 * (
        card >= 4 and not has(s.piles[s.rules.decks - 1], card - 4))
    facts[5] = 5 * whereabouts(s, me, card + 4) + whereabouts(s, rival, card + 4) + 25 * has(s.wanted, card)
    facts[6] = 5 * whereabouts(s, me, card + 8) + whereabouts(s, rival, card + 8) + 25 * (
        whereabouts(s, me, card + 4) == 1)
    facts[7] = 0
    if needers:
        facts[7] = 5 * whereabouts(s, me, lowest(needers)) + whereabouts(s, me, highest(needers)) + 25 * (
            needers & layout.lids != 0)
    facts[8] = 8 * whereabouts(s, me, twin(card)) + (uncovered & s.wanted != 0) + 2 * (
        uncovered & placeable(layout) != 0) + 4 * (uncovered & parents(layout.lids) != 0)
    facts[9] = 0
    if targets:
        facts[9] = 1 + 4 * min(pile_distance(s, lowest(targets)), 7) + (count(targets) > 1) + 2 * (
            children(targets) & layout.lids & ~bit(card) != 0)


cdef inline int plan_features(const State* s, Plan plan, int* features) noexcept nogil:
    """Write the places in the table that speak of a plan, and return how many there are."""
    cdef Layout* layout = mover(s)
    cdef int i, kind, n = 2
    cdef int ends = layout.size + 2 - s.idle[s.turn] if s.rules.mode == RACE else idle_limit(s) - s.idle[0]
    features[0] = 7 * min(max(ends, 0) // 2, 8) + min(max(lead(s, s.turn), -3), 3) + 3
    features[1] = 8 * min((count(layout.unseen) - layout.unknown) // 3, 7) + (layout.unknown + 3) // 4
    if moves_cards(plan):
        kind = 2 + has(layout.face_up, plan_card(plan)) + (4 if plan >> 9 else 2 * goes_up(plan))
        card_facts(s, plan_card(plan), features)
        n = FACTS
    else:
        kind = plan - END
    for i in range(n):
        features[i] += (kind * FACTS + i) * ANSWERS
    return n


cdef inline float policy_logit(const float* table, const State* s, Plan plan) noexcept nogil:
    """The log of a plan's probability, give or take a constant."""
    cdef int features[FACTS]
    cdef float total = 0
    cdef int i
    for i in range(plan_features(s, plan, features)):
        total += table[features[i]]
    return total


cdef inline Plan favourite(const float* table, const State* s, const Plan* plans, int n) noexcept nogil:
    cdef float value, best_value = -1e30
    cdef int i, best = 0
    for i in range(n if n > 1 else 0):
        value = policy_logit(table, s, plans[i])
        if value > best_value:
            best, best_value = i, value
    return plans[best]


cdef inline void play_out_by_policy(const float* table, State* s, const Deal* deal) noexcept nogil:
    cdef Plan plans[MAX_PLANS]
    reveal_from(s, deal)
    while not s.ending:
        make_plan(s, favourite(table, s, plans, sensible_plans(s, plans)))
        reveal_from(s, deal)
