"""Fitting the net to its own games, by TD(lambda). dsai/training drives it."""

from libc.math cimport lrintf
from libc.stdint cimport int16_t, uint16_t
from libc.string cimport memcpy, memset

from dsai._board cimport checked_rules
from dsai._cards cimport CLUBS, Cards, bit, count
from dsai._deals cimport reveal_at_random
from dsai._habits cimport HABITS
from dsai._inputs cimport BIAS_ROW, BLOCK, ROWS
from dsai._judge cimport Value, draw_chance, evaluate
from dsai._net cimport (
    DRAW, GAIN, GAIN_UNIT, HIDDEN, HIDDEN_UNIT, OUTPUTS, PAIRS, WIDTH, WIN, Net, View, sum_of_input,
)
from dsai._random cimport any_card, below
from dsai._rules cimport reveal
from dsai._selfplay cimport SelfPlay
from dsai._state cimport MAX_PLAYERS, Rules, State, copy_state

from dsai._selfplay import OPPONENTS as _OPPONENTS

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
    OTHER_CARDS = 3  # tried in the place of each turned card, to take half the noise out of its luck

cdef float TRACE = 0.85  # lambda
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

PARAMETERS = sizeof(Parameters) // sizeof(float)
SHAPES = {  # of the first parameters
    "rows": (ROWS, WIDTH), "hidden": (HIDDEN, PAIRS), "hidden_bias": (HIDDEN,), "output": (HIDDEN, OUTPUTS),
}
BIAS = BIAS_ROW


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


cdef class Learner(SelfPlay):
    """One thread's share of training. It plays with its own copy of the net, and adds up a gradient."""

    cdef float hidden[HIDDEN][PAIRS]
    cdef float suit_heads[2][PAIRS]
    cdef float totals[5][WIDTH]
    cdef Parameters* gradient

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
        self.habit_gradient = self.gradient.habits
        for rules, cut, name in games:
            table, opponent = checked_rules(rules), _OPPONENTS[name]
            with nogil:
                n = self.play(table, cut, opponent, True)
                self.fit(n, below(&self.random, table.players))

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
