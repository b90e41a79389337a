# Proofs by bound: what a player is sure of by only ending turns.
#
# While one player waits, the others can send up no more than their outlook allows, and that is worked out
# here with every doubt in their favour. If it leaves them behind, the game is won with no search at all.
# In the one-deck game nobody may wait, so there is no such bound.

from dsai._core.net.outlook cimport Outlook, chain, if_any, look_alone, spread
from dsai._core.rules.cards cimport ACES, KINGS, UNKNOWN, Cards, children, count, has
from dsai._core.rules.moves cimport placeable
from dsai._core.rules.plans cimport reachable
from dsai._core.rules.state cimport (
    MAX_TALON, ONE_DECK, TURNS, Layout, State, idle_limit, lead, talon_of, waste_top,
)

cdef enum Secured:  # in halves of a win
    NOTHING
    A_DRAW
    A_WIN


cdef inline Cards may_be_in_talon(const State* s, int seat) noexcept nogil:
    """All of them count as at hand: under `draw=3` and on a last pass, playing one brings up others."""
    return talon_of(s, seat) | if_any(s.layouts[seat].unknown, s.layouts[seat].unseen)


cdef inline bint turns_a_column_card(const State* s, int seat) noexcept nogil:
    return s.due >> MAX_TALON and s.due_deck == seat


cdef inline Cards aces_given_away(const State* s, int seat) noexcept nogil:
    """The aces that a player who waits may be forced to put up. One may uncover another."""
    cdef const Layout* layout = &s.layouts[seat]
    cdef Cards uncovered = if_any(layout.tails & ACES or turns_a_column_card(s, seat), layout.unseen)
    return if_any(s.rules.forced_aces, ACES & (may_be_in_talon(s, seat) | layout.tails | uncovered))


cdef inline bint can_move_in_time(const State* s, int seat) noexcept nogil:
    """Whether a seat may make progress before the game blocks, if nobody else does."""
    cdef const Layout* layout = &s.layouts[seat]
    cdef Cards places = placeable(layout) | if_any(
        layout.heads & ~layout.lids & children(layout.tails), KINGS)
    cdef Cards fits = s.wanted | places
    if reachable(layout) & s.wanted or layout.lids & places or waste_top(layout) & fits:
        return True
    if not may_be_in_talon(s, seat) & fits:
        return False
    # A turned card waits for its owner's next turn, unless it is offered at once.
    cdef int players = s.rules.players, ends = idle_limit(s) - s.idle[0]
    cdef int turns = (ends + (players - 1 if s.rules.offers else -((seat - s.turn + players) % players)))
    cdef int _, card, waste = layout.waste, pass_number = layout.pass_number
    for _ in range(turns // players):
        if waste == layout.size:
            if pass_number == s.rules.passes:
                break
            waste, pass_number = 0, pass_number + 1
        waste = min(waste + s.rules.draw, layout.size)
        card = layout.talon[waste - 1]
        if (layout.unseen & fits != 0) if card == UNKNOWN else has(fits, card):
            return True
    return False


cdef inline Cards most_sent_up(const State* s, int seat, Cards given) noexcept nogil:
    """All the cards that a seat could put up, if the others put up no more than `given`."""
    cdef const Layout* layout = &s.layouts[seat]
    cdef Layout dug
    cdef Outlook outlook
    outlook.at_hand = may_be_in_talon(s, seat)
    look_alone(layout, s.wanted, &outlook)
    if given:
        spread(layout, &outlook, s.wanted, given, &outlook.alone)
    if (outlook.alone.up | outlook.alone.moved) & layout.lids or turns_a_column_card(s, seat):
        dug = layout[0]  # once it can turn one card, take every unseen card to lie alone in a column
        dug.heads |= layout.unseen
        outlook.alone.bare |= layout.unseen
        spread(&dug, &outlook, s.wanted, given, &outlook.alone)
    return outlook.alone.up


cdef inline int lead_at_least(const State* s, int seat) noexcept nogil:
    """The lead that a seat keeps by waiting. Below 0 it is no bound."""
    cdef Cards given = aces_given_away(s, seat), before, up
    cdef int other, best
    cdef bint is_frozen = s.rules.mode == TURNS and not (given or s.due)
    for other in range(s.rules.players):
        is_frozen = is_frozen and (other == seat or not can_move_in_time(s, other))
    if is_frozen:
        return lead(s, seat)
    for other in range(s.rules.players):  # a quick look settles most positions
        up = chain(s.wanted, may_be_in_talon(s, other) | s.layouts[other].tails)
        if other != seat and s.score[other] + count(up) > s.score[seat]:
            return -1
    while True:
        before, best = given, 0
        for other in range(s.rules.players):
            if other != seat:
                up = most_sent_up(s, other, given)
                best, given = max(best, s.score[other] + count(up)), given | up
        if best > s.score[seat] or given == before or s.rules.players == 2:
            return s.score[seat] - best


cdef inline Secured secured_by_waiting(const State* s, int seat) noexcept nogil:
    """The least that a seat gets in an unfinished game. Among more than two, a draw has no fixed share."""
    if s.rules.mode == ONE_DECK or lead(s, seat) < 0:
        return NOTHING
    cdef int ahead = lead_at_least(s, seat)
    return A_WIN if ahead > 0 else A_DRAW if ahead == 0 and s.rules.players == 2 else NOTHING
