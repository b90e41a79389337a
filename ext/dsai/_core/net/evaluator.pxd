# One evaluator interface for all searches: the net where there are weights, else the hand-written one.

from libc.math cimport expf
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from dsai._core.machine.processor cimport prefetch
from dsai._core.net.layers cimport DRAW, GAIN, GAIN_UNIT, WIN, View, Weights, on_cache_line, output, run_net
from dsai._core.rules.cards cimport Cards, count, has
from dsai._core.rules.plans cimport MAX_PLANS, Plan, make_plan, moves_cards
from dsai._core.rules.policies cimport ready_cards
from dsai._core.rules.state cimport (
    MAX_PLAYERS, RACE, Layout, State, copy_state, deck_of, idle_limit, lead, result, state_key, talon_of,
    winners,
)

cdef struct Value:  # for one seat
    float win  # its expected result, 0 to 1
    float margin  # its expected lead in cards at the end

ctypedef Value Values[MAX_PLAYERS]

cdef enum:
    MEMORY = 1 << 16

cdef struct Memo:  # what the net said of one position for two players
    uint64_t check  # the key, and the value's bits: threads share memos, and may each write half of one
    uint64_t value  # of the first seat

cdef struct AlignedView:  # for a view that starts on a cache line
    View view
    char slack[64]

cdef struct Evaluator:
    const Weights* weights  # NULL for the hand-written evaluator
    Memo* memory  # NULL, or MEMORY of them: rival lines often meet, and a search retraces the last one
    uint64_t salt  # tells this net's memos from another's
    float sharpness  # a factor on the net's log-odds
    int64_t calls
    int64_t recalls  # the calls that the memory answered
    Values values  # of the position judged last
    View* base  # the net's view that each new one is made from
    View* latest  # where the new one goes
    View* spare
    bint has_spare
    AlignedView views[3]


cdef inline void start_evaluator(Evaluator* evaluator, const Weights* weights) noexcept nogil:
    memset(evaluator, 0, sizeof(Evaluator))
    evaluator.weights, evaluator.sharpness = weights, 1
    evaluator.latest = <View*>on_cache_line(&evaluator.views[0])
    evaluator.base = <View*>on_cache_line(&evaluator.views[1])
    evaluator.spare = <View*>on_cache_line(&evaluator.views[2])


cdef inline float sigmoid(float x) noexcept nogil:
    return <float>1 / (<float>1 + expf(-x))


cdef inline float utility(Value value) noexcept nogil:
    """What search maximizes. A little of the margin keeps play sensible once the game is decided."""
    return value.win + <float>0.0005 * value.margin


cdef inline float preference(Plan plan, float its_utility) noexcept nogil:
    """What plans are chosen by: among those of about equal utility, get on with the game.

    That matters most to a player who is losing, and could drag the game out. One who is winning ends it
    soonest by letting it block.
    """
    return its_utility + (<float>0.003 * (1 - its_utility) if moves_cards(plan) else <float>0)


cdef inline float prospects(const State* s, int seat) noexcept nogil:
    """Roughly how many more cards a seat will put up, less a constant."""
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    cdef Cards ready = ready_cards(layout), talon = talon_of(s, seat)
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


cdef inline Value plain_value(const State* s, int seat) noexcept nogil:
    return Value(result(s, seat), lead(s, seat)) if s.ending else rule_of_thumb(s, seat)


cdef inline void share_out(Evaluator* evaluator, Value first) noexcept nogil:
    """Of two players, the one's value is what the other's leaves."""
    evaluator.values[0], evaluator.values[1] = first, Value(1 - first.win, -first.margin)


cdef inline void read_outputs(Evaluator* evaluator, const State* s) noexcept nogil:
    cdef const View* view = evaluator.latest
    cdef float most = output(view, 0, WIN), total = 0, gain, win
    cdef int seat
    if s.rules.players == 2:  # the usual case is quicker, and there the leads cancel
        gain = GAIN_UNIT * (output(view, 0, GAIN) - output(view, 1, GAIN))
        win = sigmoid(evaluator.sharpness * (most - output(view, 1, WIN)))
        share_out(evaluator, Value(win, s.score[0] - s.score[1] + gain))
        return
    for seat in range(s.rules.players):
        most = max(most, output(view, seat, WIN))
    for seat in range(s.rules.players):
        gain = GAIN_UNIT * output(view, seat, GAIN)
        evaluator.values[seat] = Value(expf(output(view, seat, WIN) - most), lead(s, seat) + gain)
        total += evaluator.values[seat].win
    for seat in range(s.rules.players):
        evaluator.values[seat].win /= total


cdef inline bint appraise(Evaluator* evaluator, const State* s) noexcept nogil:
    """Fill `evaluator.values`, and return whether the net was needed.

    A card may still be due: a value is then the mean over what it could be.
    """
    cdef Memo* memo = NULL
    cdef Memo seen
    cdef Value value
    cdef uint64_t key = 0
    cdef int seat
    evaluator.calls += 1
    if s.ending or not evaluator.weights:
        if s.rules.players == 2:
            share_out(evaluator, plain_value(s, 0))
        else:
            for seat in range(s.rules.players):
                evaluator.values[seat] = plain_value(s, seat)
        return False
    if evaluator.memory:
        key = state_key(s) ^ evaluator.salt
        memo = &evaluator.memory[key % MEMORY]
        seen = memo[0]
        if seen.check ^ seen.value == key:
            memcpy(&value, &seen.value, sizeof(Value))
            share_out(evaluator, value)
            evaluator.recalls += 1
            return False
    run_net(evaluator.weights, s, evaluator.base, evaluator.latest)
    read_outputs(evaluator, s)
    if memo:
        memcpy(&seen.value, evaluator.values, sizeof(Value))
        memo[0] = Memo(key ^ seen.value, seen.value)
    return True


cdef inline void expect(const Evaluator* evaluator, uint64_t key) noexcept nogil:
    """The memory is too large for the cache, so we wait for several memos at once."""
    if evaluator.memory:
        prefetch(&evaluator.memory[(key ^ evaluator.salt) % MEMORY])


cdef inline void keep_view(Evaluator* evaluator) noexcept nogil:
    """Put the latest view by, as the likeliest next base."""
    evaluator.spare, evaluator.latest, evaluator.has_spare = evaluator.latest, evaluator.spare, True


cdef inline void use_kept_view(Evaluator* evaluator) noexcept nogil:
    if evaluator.has_spare:
        evaluator.base, evaluator.spare, evaluator.has_spare = evaluator.spare, evaluator.base, False


cdef inline void go_to(Evaluator* evaluator, const State* s) noexcept nogil:
    """Appraise a position from which the next ones will follow."""
    if appraise(evaluator, s):
        evaluator.base, evaluator.latest = evaluator.latest, evaluator.base


cdef inline Value evaluate(Evaluator* evaluator, const State* s, int seat) noexcept nogil:
    if not evaluator.weights:  # the hand-written evaluator takes as long again for each seat
        evaluator.calls += 1
        return plain_value(s, seat)
    go_to(evaluator, s)
    return evaluator.values[seat]


cdef inline float draw_chance(const Evaluator* evaluator, const State* s, int seat) noexcept nogil:
    """The chance that a seat shares the win, in the position that the net has just evaluated.

    The evaluator must have no memory.
    """
    if s.ending:
        return has(winners(s), seat) and count(winners(s)) > 1
    return sigmoid(output(evaluator.base, seat, DRAW))


cdef inline int weigh_plans(
    Evaluator* evaluator, const State* s, const Plan* plans, int n, Values* values
) noexcept nogil:
    """Appraise what each plan leads to, and return the index of the mover's best.

    Each view is made from the same base, which is nearer than a rival plan. The best is the next base.
    """
    cdef State children[MAX_PLANS]
    cdef float liked, best_liked = -1e9
    cdef int i, best = 0
    cdef bint viewed
    for i in range(n):
        copy_state(&children[i], s)
        make_plan(&children[i], plans[i])
        if evaluator.memory:
            expect(evaluator, state_key(&children[i]))
    for i in range(n):
        viewed = appraise(evaluator, &children[i])
        memcpy(values[i], evaluator.values, sizeof(Values))
        liked = preference(plans[i], utility(evaluator.values[s.turn]))
        liked += (children[i].ending != 0) * (evaluator.values[s.turn].win == 1)  # a win now beats any hope
        if liked > best_liked:
            best, best_liked = i, liked
            if viewed:
                keep_view(evaluator)
    use_kept_view(evaluator)
    return best
