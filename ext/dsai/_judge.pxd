# One evaluator interface for all searches: the net where there are weights, else the hand-written one.

from libc.math cimport expf
from libc.stdint cimport int64_t
from libc.string cimport memset

from dsai._cards cimport Cards, count, has
from dsai._net cimport DRAW, GAIN, GAIN_UNIT, WIN, View, Weights, run_net
from dsai._plans cimport Plan, make_plan, moves_cards
from dsai._policies cimport ready_cards, talon_cards
from dsai._state cimport (
    MAX_PLAYERS, RACE, Layout, State, copy_state, deck_of, idle_limit, lead, result, winners,
)

cdef struct Value:  # for one seat
    float win  # its expected result, 0 to 1
    float margin  # its expected lead in cards at the end

cdef struct Judge:
    View views[MAX_PLAYERS]
    const Weights* weights  # NULL for the hand-written evaluator
    int64_t calls


cdef inline void start_judge(Judge* judge, const Weights* weights) noexcept nogil:
    memset(judge, 0, sizeof(Judge))
    judge.weights = weights


cdef inline float sigmoid(float x) noexcept nogil:
    return <float>1 / (<float>1 + expf(-x))


cdef inline float worth(Value value) noexcept nogil:
    """What search maximizes. A little of the margin keeps play sensible once the game is decided."""
    return value.win + <float>0.0005 * value.margin


cdef inline float appeal(Plan plan, float its_worth) noexcept nogil:
    """What plans are chosen by: among those of about equal worth, get on with the game.

    That matters most to a player who is losing, and could drag the game out. One who is winning ends it
    soonest by letting it block.
    """
    return its_worth + (<float>0.003 * (1 - its_worth) if moves_cards(plan) else <float>0)


cdef inline float prospects(const State* s, int seat) noexcept nogil:
    """Roughly how many more cards a seat will put up, less a constant."""
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    cdef Cards ready = ready_cards(layout), talon = talon_cards(layout)
    cdef Cards sure = s.wanted & s.piles[s.rules.decks - 1] << 4  # there is a pile for every copy
    return (
        <float>0.8 * count(ready & sure)  # no rival can take these places: holding them costs nothing
        + <float>0.5 * count((talon | layout.face_up) & s.wanted & ~(ready & sure))
        + <float>0.4 * count(ready & s.wanted << 4)
        + <float>0.2 * count((talon | layout.face_up) & s.wanted << 4)
        + <float>0.1 * count(ready & s.wanted << 8)
        - <float>0.8 * (count(layout.unseen) - layout.unknown)
        - <float>0.15 * layout.size
    )


cdef inline Value rule_of_thumb(const State* s, int seat) noexcept nogil:
    """The hand-written evaluator: cards up, cards hidden, and cards that wait near a pile."""
    cdef float rival = -1000, trust = 1
    cdef int other
    if s.rules.mode != RACE:  # as a blockage nears, only the cards that are up count
        trust = min(<float>(idle_limit(s) + 1 - s.idle[0]) / 6, <float>1)
    for other in range(s.rules.players):
        if other != seat:
            rival = max(rival, s.score[other] + trust * prospects(s, other))
    cdef float margin = s.score[seat] + trust * prospects(s, seat) - rival
    return Value(sigmoid(margin / (1 + 4 * trust)), margin)


cdef inline Value evaluate(Judge* judge, const State* s, int seat) noexcept nogil:
    """A card may still be due: the value is then the mean over what it could be."""
    cdef View* view = &judge.views[seat]
    judge.calls += 1
    if s.ending:
        return Value(result(s, seat), lead(s, seat))
    if not judge.weights:
        return rule_of_thumb(s, seat)
    run_net(judge.weights, view, s, seat)
    return Value(sigmoid(view.outputs[<int>WIN]), lead(s, seat) + GAIN_UNIT * view.outputs[<int>GAIN])


cdef inline float draw_chance(const Judge* judge, const State* s, int seat) noexcept nogil:
    """The chance that a seat shares the win, in the position that the net has just evaluated for it."""
    if s.ending:
        return has(winners(s), seat) and count(winners(s)) > 1
    return sigmoid(judge.views[seat].outputs[<int>DRAW])


cdef inline int weigh_plans(
    Judge* judge, const State* s, const Plan* plans, int n, float* worths
) noexcept nogil:
    """Look one plan ahead for the mover, and return the index of the best."""
    cdef State child
    cdef int i, best = 0
    for i in range(n):
        copy_state(&child, s)
        make_plan(&child, plans[i])
        worths[i] = appeal(plans[i], worth(evaluate(judge, &child, s.turn)))
        if worths[i] > worths[best]:
            best = i
    return best
