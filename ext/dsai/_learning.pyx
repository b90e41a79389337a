"""Self-play and its gradient, by TD(lambda). dsai/training drives it."""

from libc.math cimport expf, lrintf
from libc.stdint cimport int16_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from dsai._board cimport checked_rules
from dsai._cards cimport CLUBS, Cards, bit, count
from dsai._deals cimport Deal, reveal_at_random, reveal_from
from dsai._habits cimport FACTS, HABITS, liking, plan_habits
from dsai._inputs cimport BIAS_ROW, BLOCK, ROWS
from dsai._judge cimport Judge, Value, draw_chance, evaluate, start_judge, weigh_plans
from dsai._net cimport (
    DRAW, GAIN, GAIN_UNIT, HIDDEN, HIDDEN_UNIT, OUTPUTS, PAIRS, WIDTH, WIN, Net, View, sum_of_input,
)
from dsai._opening cimport open_game, shuffle_deal
from dsai._plans cimport MAX_PLANS, Plan, make_plan, next_step, sensible_plans
from dsai._policies cimport BOOK, GREEDY, policy_move
from dsai._random cimport Random, any_card, below, fraction, next_random
from dsai._rules cimport Move, make_move, reveal
from dsai._state cimport MAX_PLAYERS, Rules, State, copy_state

cdef extern from "gradients.h" nogil:
    void add_scaled(float* target, const float* source, float factor, int n)
    void run_suit_heads(const int16_t* own, const int16_t* shared, const float* heads, float* products,
                        float* outputs)
    void back_through_pairs(const int16_t* own, const int16_t* shared, const float* slope, float* own_total,
                            float* shared_total)
    void adam(float* values, float* gradient, float* mean, float* square, float rate, float decay,
              float limit, int n)
    void quantize_rows(uint16_t* rows, const float* values, int n)

cdef enum:
    MAX_STEPS = 2048  # a longer game is cut short, and the net's own value stands in for its result
    SELF = -1  # an opponent; the others are PAST and the policies
    PAST = -2
    OTHER_CARDS = 3  # tried in the place of each turned card, to take half the noise out of its luck

cdef float TRACE = 0.85  # lambda
cdef float WANDER = 0.04  # the chance of trying any plan at all
cdef float BLUR = 0.02  # plans this close to the best are tried often: choosing needs their values too
cdef float SUIT_WEIGHT = 0.02  # of the suit heads in the loss

cdef struct Parameters:  # the weights as floats
    float rows[ROWS][WIDTH]
    float hidden[HIDDEN][PAIRS]
    float hidden_bias[HIDDEN]
    float output[HIDDEN][OUTPUTS]
    float output_bias[OUTPUTS]
    float habits[HABITS]
    # Only for training: how many cards of one suit the viewer, and the others, will still put up.
    # These tell each suit's units what became of that suit, which the result alone does not.
    float suit_heads[2][PAIRS]

cdef enum:  # what is predicted of a position
    SUIT_TARGETS = 3  # after WIN, DRAW and GAIN come two for each suit
    TARGETS = SUIT_TARGETS + 8

cdef struct Step:
    State state
    bint strays  # the move made here is not one that the net stands for, so nothing is learned from it

PARAMETERS = sizeof(Parameters) // sizeof(float)
SHAPES = {  # of the first parameters
    "rows": (ROWS, WIDTH), "hidden": (HIDDEN, PAIRS), "hidden_bias": (HIDDEN,), "output": (HIDDEN, OUTPUTS),
}
BIAS = BIAS_ROW
OPPONENTS = {"self": SELF, "past": PAST, "greedy": GREEDY, "book": BOOK}


cdef Parameters* parameters_of(float[::1] values) except NULL:
    if values.shape[0] != PARAMETERS:
        raise ValueError("the parameters have the wrong size")
    return <Parameters*>&values[0]


def fill_net(Net net not None, float[::1] values):
    """Round float parameters into a net that nothing else is using."""
    cdef Parameters* p = parameters_of(values)
    cdef int j, k
    with nogil:
        memset(p.rows[0], 0, sizeof(p.rows[0]))
        quantize_rows(net.weights.rows[0], p.rows[0], ROWS)
        for j in range(HIDDEN):
            for k in range(PAIRS):
                net.weights.hidden[k // 2][j][k % 2] = <int16_t>lrintf(p.hidden[j][k] * HIDDEN_UNIT)
        memcpy(net.weights.hidden_bias, p.hidden_bias, <char*>p.suit_heads - <char*>p.hidden_bias)


def adam_step(
    float[::1] values, float[::1] gradient, float[::1] mean, float[::1] square,
    float rate, float decay, float limit,
):
    if not 0 < values.shape[0] == gradient.shape[0] == mean.shape[0] == square.shape[0]:
        raise ValueError("the arrays differ in size")
    with nogil:
        adam(&values[0], &gradient[0], &mean[0], &square[0], rate, decay, limit, values.shape[0])


cdef class Learner:
    """One thread's games. It plays with its own copy of the net, and adds up a gradient."""

    cdef readonly Net net
    cdef Net past
    cdef Judge judge, past_judge
    cdef Random random
    cdef Step steps[MAX_STEPS]
    cdef float hidden[HIDDEN][PAIRS]
    cdef float suit_heads[2][PAIRS]
    cdef float totals[5][WIDTH]
    cdef Parameters* gradient

    def __cinit__(self, uint64_t seed):
        self.net = self.past = Net()
        self.random = seed

    def adopt(self, float[::1] values):
        cdef Parameters* p = parameters_of(values)
        fill_net(self.net, values)
        memcpy(self.hidden, p.hidden, sizeof(self.hidden))
        memcpy(self.suit_heads, p.suit_heads, sizeof(self.suit_heads))

    def learn(self, list games, Net past not None, float[::1] gradient):
        """Play a game for each (rules, cut, opponent), and add to the gradient of the loss."""
        cdef Rules table
        cdef bint cut
        cdef int opponent, n
        self.past, self.gradient = past, parameters_of(gradient)
        for rules, cut, name in games:
            table, opponent = checked_rules(rules), OPPONENTS[name]
            with nogil:
                n = self.play(table, cut, opponent, True)
                self.fit(n, below(&self.random, table.players))

    def score(self, tuple rules, str opponent, int games):
        """The mean result of the net, looking one plan ahead, against an opponent in the other seats."""
        cdef Rules table = checked_rules(rules)
        cdef int _, n, chosen = OPPONENTS[opponent]
        cdef double total = 0
        with nogil:
            for _ in range(games):
                n = self.play(table, False, chosen, False)
                total += evaluate(&self.judge, &self.steps[n - 1].state, 0).win
        return total / games

    cdef int play(self, Rules rules, bint cut, int opponent, bint learning) noexcept nogil:
        """Fill `steps` with a game of the net in seat 0, and return their number."""
        cdef State s
        cdef Deal deal
        cdef int n
        shuffle_deal(&deal, next_random(&self.random) | 1ULL << 63)  # past all numbered deals
        open_game(&s, rules, cut, &deal)
        s.hashed = False
        if rules.mode:  # these modes always start with seat 0
            s.turn = below(&self.random, rules.players)
        start_judge(&self.judge, self.net.weights)
        start_judge(&self.past_judge, self.past.weights)
        for n in range(MAX_STEPS):
            copy_state(&self.steps[n].state, &s)
            self.steps[n].strays = False
            if s.ending:
                return n + 1
            if s.due:
                reveal_from(&s, &deal)
            else:
                self.steps[n].strays = self.move(&s, opponent if s.turn else SELF, learning)
        return MAX_STEPS

    cdef bint move(self, State* s, int player, bint learning) noexcept nogil:
        """Make one player's move. Returns whether it strays from what the net would play."""
        cdef Plan plans[MAX_PLANS]
        cdef float worths[MAX_PLANS]
        cdef float others[MAX_PLANS]
        cdef int i, best = 0, chosen = 0, n = sensible_plans(s, plans)
        cdef Move move
        if n > 1 and (learning or player == SELF):
            chosen = best = weigh_plans(&self.judge, s, plans, n, worths)
            if learning:
                self.imitate(s, plans, n, worths, best)
        if player >= 0:
            move = policy_move(s, player, &self.random)
            best = move != next_step(s, plans[best])
            make_move(s, move)
            return best
        if n > 1 and player == PAST:
            chosen = weigh_plans(&self.past_judge, s, plans, n, others)
        elif n > 1 and learning and fraction(&self.random) < WANDER:
            chosen = below(&self.random, n)
        elif n > 1 and learning:
            for i in range(n):
                others[i] = worths[i] + BLUR * fraction(&self.random)
                if i == 0 or others[i] > others[chosen]:
                    chosen = i
        make_plan(s, plans[chosen])
        return chosen != best and learning and worths[best] - worths[chosen] > BLUR / 2

    cdef void imitate(
        self, const State* s, const Plan* plans, int n, const float* worths, int best
    ) noexcept nogil:
        """The policy learns to like the net's choice, the more so the more is at stake."""
        cdef float odds[MAX_PLANS]
        cdef int habits[FACTS]
        cdef float total = 0, stake = 0
        cdef int i, k
        for i in range(n):
            odds[i] = expf(liking(self.net.weights.habits, s, plans[i]))
            total += odds[i]
            stake += (worths[best] - worths[i]) / (n - 1)
        for i in range(n):
            for k in range(plan_habits(s, plans[i], habits)):
                self.gradient.habits[habits[k]] += min(stake, <float>0.1) * (odds[i] / total - (i == best))

    cdef void fit(self, int n, int viewer) noexcept nogil:
        """Walk a game backwards, since each target is built from those after it.

        A row's gradient is the sum of the slopes over the steps where it is an input. So we keep running
        totals of the slopes, and touch a row only where it comes or goes.
        """
        cdef View* view = &self.judge.views[viewer]
        cdef uint16_t inputs[MAX_PLAYERS * BLOCK]
        cdef uint16_t nothing[MAX_PLAYERS * BLOCK]
        cdef float products[4][PAIRS]
        cdef float guess[TARGETS]
        cdef float target[TARGETS]
        cdef float after[TARGETS]
        cdef int t, k, size = self.steps[0].state.rules.decks * BLOCK
        memset(self.totals, 0, sizeof(self.totals))
        memset(inputs, 0, sizeof(inputs))
        memset(nothing, 0, sizeof(nothing))
        self.predict(&self.steps[n - 1].state, viewer, products, after)
        memcpy(target, after, sizeof(target))
        for t in range(n - 2, -1, -1):
            if self.steps[t].state.due:
                self.even_out_luck(t, viewer, after, target)
            self.predict(&self.steps[t].state, viewer, products, guess)
            if t % (2 * self.steps[t].state.rules.players) == 0:
                self.balance(&self.steps[t].state, viewer, guess, target)
            if not self.steps[t].strays:
                self.swap_rows(inputs, view.inputs, size)
                self.descend(view, products, guess, target)
            for k in range(TARGETS):
                target[k] = guess[k] + (0 if self.steps[t].strays else TRACE) * (target[k] - guess[k])
                after[k] = guess[k]
        self.swap_rows(inputs, nothing, size)

    cdef void balance(self, const State* s, int viewer, const float* guess, float* target) noexcept nogil:
        """Nudge a target so that the seats' chances add up to 1. Left alone, they drift together."""
        cdef Value other, excess = Value(guess[<int>WIN] - 1, guess[<int>GAIN])
        cdef int seat, players = s.rules.players
        for seat in range(players):
            if seat != viewer:
                other = evaluate(&self.judge, s, seat)
                excess = Value(excess.win + other.win, excess.margin + other.margin)
        target[<int>WIN] -= excess.win / (2 * players)
        if players == 2:  # only then do the leads cancel
            target[<int>GAIN] -= excess.margin / (2 * players)

    cdef void even_out_luck(self, int t, int viewer, const float* turned, float* target) noexcept nogil:
        """In a target, put the mean guess for several cards in place of the guess for the one turned."""
        cdef const State* s = &self.steps[t].state
        cdef Cards cards = self.steps[t + 1].state.layouts[s.due_deck].unseen
        cdef float products[4][PAIRS]
        cdef float guess[TARGETS]
        cdef State other
        cdef int k, card, _, others = min(count(cards), OTHER_CARDS)
        if s.due & (s.due - 1):  # of three cards turned at once, any may come first in another sample
            cards = s.layouts[s.due_deck].unseen
        for _ in range(others):
            card = any_card(&self.random, cards)
            cards ^= bit(card)
            copy_state(&other, s)
            reveal(&other, card)
            reveal_at_random(&other, &self.random)
            self.predict(&other, viewer, products, guess)
            for k in range(TARGETS):
                target[k] += (guess[k] - turned[k]) / (others + 1)

    cdef void predict(self, const State* s, int viewer, float[PAIRS]* products, float* guess) noexcept nogil:
        cdef View* view = &self.judge.views[viewer]
        cdef Value value = evaluate(&self.judge, s, viewer)
        cdef int suit, seat
        cdef float* cards_up
        guess[<int>WIN] = value.win
        guess[<int>DRAW] = draw_chance(&self.judge, s, viewer)
        guess[<int>GAIN] = value.margin
        for suit in range(4):
            cards_up = guess + SUIT_TARGETS + 2 * suit
            cards_up[0] = cards_up[1] = 0
            if not s.ending:
                run_suit_heads(view.sums[suit], view.sums[4], self.suit_heads[0], products[suit], cards_up)
            for seat in range(s.rules.players):
                cards_up[seat != viewer] += count(s.played[seat] & CLUBS << suit)

    cdef void swap_rows(self, uint16_t* inputs, const uint16_t* new_inputs, int size) noexcept nogil:
        cdef int i
        for i in range(size):
            if inputs[i] != new_inputs[i]:
                add_scaled(self.gradient.rows[inputs[i]], self.totals[sum_of_input(i)], 1, WIDTH)
                add_scaled(self.gradient.rows[new_inputs[i]], self.totals[sum_of_input(i)], -1, WIDTH)
                inputs[i] = new_inputs[i]

    cdef void descend(
        self, const View* view, float[PAIRS]* products, const float* guess, const float* target
    ) noexcept nogil:
        """Back-propagate one position: cross-entropy for the chances, squared error for the counts."""
        cdef Parameters* gradient = self.gradient
        cdef float at_outputs[OUTPUTS]
        cdef float pooled[PAIRS]
        cdef float at_pooled[PAIRS]
        cdef float at_products[PAIRS]
        cdef float slope
        cdef int j, k, suit
        at_outputs[<int>WIN] = guess[<int>WIN] - target[<int>WIN]
        at_outputs[<int>DRAW] = <float>0.3 * (guess[<int>DRAW] - target[<int>DRAW])
        at_outputs[<int>GAIN] = <float>0.3 * (guess[<int>GAIN] - target[<int>GAIN]) / GAIN_UNIT
        for k in range(PAIRS):
            pooled[k] = <float>view.pooled[k] / <float>HIDDEN_UNIT
            at_pooled[k] = 0
        for k in range(SUIT_TARGETS):
            gradient.output_bias[k] += at_outputs[k]
        for j in range(HIDDEN):
            if view.hidden[j] > 0:
                slope = 0
                for k in range(SUIT_TARGETS):
                    gradient.output[j][k] += at_outputs[k] * view.hidden[j]
                    slope += at_outputs[k] * self.net.weights.output[j][k]
                gradient.hidden_bias[j] += slope
                add_scaled(gradient.hidden[j], pooled, slope, PAIRS)
                add_scaled(at_pooled, self.hidden[j], slope, PAIRS)
            else:  # as in the first layer, a faint pull keeps units alive
                gradient.hidden_bias[j] -= <float>2e-5
        for suit in range(4):
            memcpy(at_products, at_pooled, sizeof(at_pooled))
            for k in range(2):
                j = SUIT_TARGETS + 2 * suit + k
                slope = SUIT_WEIGHT * (guess[j] - target[j])
                add_scaled(gradient.suit_heads[k], products[suit], slope, PAIRS)
                add_scaled(at_products, self.suit_heads[k], slope, PAIRS)
            back_through_pairs(view.sums[suit], view.sums[4], at_products, self.totals[suit], self.totals[4])
