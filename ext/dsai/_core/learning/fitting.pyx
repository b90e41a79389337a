"""Fitting the net to its own games, by TD(lambda). dsai/training drives it."""

from libc.math cimport lrintf
from libc.stdint cimport int16_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from dsai._core.learning.selfplay cimport SelfPlay, Step
from dsai._core.machine.processor cimport PORTABLE, ForVectors, chosen_path
from dsai._core.net.evaluator cimport Evaluator, draw_chance, evaluate
from dsai._core.net.policy cimport POLICY_WEIGHTS
from dsai._core.net.inputs cimport BLOCK, REACH_ROWS, ROWS, TURN_ROWS
from dsai._core.net.layers cimport (
    DRAW, FINE_UNIT, GAIN, GAIN_UNIT, HIDDEN, PAIRS, SHARED, UNIT, WIDTH, WIN, Net, View, on_cache_line,
    sum_of_input,
)
from dsai._core.rules.board cimport checked_rules
from dsai._core.rules.cards cimport CLUBS, Cards, bit, count, lowest
from dsai._core.rules.deals cimport reveal_at_random
from dsai._core.rules.moves cimport reveal
from dsai._core.rules.random cimport Random, any_card
from dsai._core.rules.state cimport MAX_PLAYERS, Rules, State, copy_state

from dsai._core.learning.selfplay import OPPONENTS as _OPPONENTS

cdef extern from "learning/gradients.h" nogil:
    void add_scaled(float* target, const float* source, float factor, int n)
    uint64_t changed_inputs(const uint16_t* old, const uint16_t* now)
    float dot(const float* a, const float* b, int n)
    void multiply_pairs(const int16_t* own, const int16_t* shared, float* products)
    void back_through_pairs(const int16_t* own, const int16_t* shared, const float* slope, float* own_total,
                            float* shared_total)
    void adam_step(float* gradient, float* mean, float* square, int n)
    void take_step(float* values, const float* step, float rate, float decay, float limit, int n)
    void quantize_rows(int16_t* rows, const float* values, int n)

cdef enum:
    OTHER_CARDS = 3  # tried in the place of each turned card, to take half the noise out of its luck

cdef float LAMBDA = 0.65
cdef float SUIT_WEIGHT = 0.015  # of the suit head in the loss

cdef enum:
    POOLED = 2 * PAIRS  # in training, hidden units read a seat's own products and the others'
    LEARNED = 3  # outputs: WIN, DRAW and GAIN
    CARDS_UP = LEARNED + 1  # where a seat's forecast, after those and a gap, has a number for each suit
    TARGETS = CARDS_UP + 4

cdef struct Head:  # what comes after the first layer
    float hidden[HIDDEN][POOLED]
    float output[CARDS_UP][HIDDEN]
    float hidden_bias[HIDDEN]
    # Only for training: how many cards of one suit a seat will still put up. This tells each suit's
    # units what became of that suit, which the result alone does not.
    float suit_head[PAIRS]
    float output_bias[CARDS_UP]

cdef struct Parameters:  # the weights as floats
    float rows[ROWS][2][WIDTH]
    Head head
    float policy[POLICY_WEIGHTS]

cdef struct Forecast:
    float of[MAX_PLAYERS][TARGETS]

cdef struct Fitting:  # the work on one game
    # A row's gradient is the sum of the slopes over the steps where it is an input. So we keep running
    # totals of the slopes, and touch a row only where it comes or goes.
    float totals[MAX_PLAYERS][5][WIDTH]
    uint16_t inputs[MAX_PLAYERS * BLOCK]
    float products[MAX_PLAYERS][4][PAIRS]  # in the position predicted last
    Head head
    Parameters* gradient
    Evaluator* evaluator
    Random* random

PARAMETERS = sizeof(Parameters) // sizeof(float)
SHAPES = {  # of the first parameters
    "rows": (ROWS, 2 * WIDTH), "hidden": (HIDDEN, POOLED), "output": (CARDS_UP, HIDDEN),
    "hidden_bias": (HIDDEN,),
}
BIAS_ROWS = slice(TURN_ROWS, REACH_ROWS)  # each seat always has one of these


cdef Parameters* parameters_of(float[::1] values) except NULL:
    if values.shape[0] != PARAMETERS:
        raise ValueError("the parameters have the wrong size")
    return <Parameters*>&values[0]


def fill_net(Net net not None, float[::1] values):
    """Round float parameters into a net that nothing else is using. The row of no input is set to 0."""
    cdef Parameters* p = parameters_of(values)
    cdef float own, others
    cdef int j, k
    net.renumber()
    with nogil:
        memset(p.rows[0], 0, sizeof(p.rows[0]))
        quantize_rows(net.weights.rows[0][0], p.rows[0][0], ROWS)
        for j in range(HIDDEN):
            for k in range(PAIRS):
                own, others = p.head.hidden[j][k], p.head.hidden[j][PAIRS + k]
                net.weights.from_own[k // 2][j][k % 2] = <int16_t>lrintf((own - others) * FINE_UNIT)
                net.weights.from_all[k // 2][j][k % 2] = <int16_t>lrintf(others * FINE_UNIT)
            for k in range(CARDS_UP):
                net.weights.output[j // 2][k][j % 2] = <int16_t>lrintf(p.head.output[k][j] * FINE_UNIT)
            net.weights.hidden_bias[j] = lrintf(p.head.hidden_bias[j] * FINE_UNIT * FINE_UNIT)
        for k in range(CARDS_UP):
            net.weights.output_bias[k] = lrintf(p.head.output_bias[k] * FINE_UNIT * FINE_UNIT)
        memcpy(net.weights.policy, p.policy, sizeof(p.policy))


def read_net(Net net not None, float[::1] values):
    """The other way round. What only training uses is left as it is."""
    cdef Parameters* p = parameters_of(values)
    cdef int row, half, j, k, both
    for row in range(ROWS):
        for half in range(2):
            for k in range(PAIRS):
                both = net.weights.rows[row][half][k]
                p.rows[row][half][k] = <float>((both + 128 & 255) - 128) / <float>UNIT
                p.rows[row][half][PAIRS + k] = <float>(both + 128 >> 8) / <float>UNIT
    for j in range(HIDDEN):
        for k in range(PAIRS):
            both = net.weights.from_all[k // 2][j][k % 2]
            p.head.hidden[j][k] = <float>(net.weights.from_own[k // 2][j][k % 2] + both) / <float>FINE_UNIT
            p.head.hidden[j][PAIRS + k] = <float>both / <float>FINE_UNIT
        for k in range(CARDS_UP):
            p.head.output[k][j] = <float>net.weights.output[j // 2][k][j % 2] / <float>FINE_UNIT
        p.head.hidden_bias[j] = <float>net.weights.hidden_bias[j] / <float>(FINE_UNIT * FINE_UNIT)
    for k in range(CARDS_UP):
        p.head.output_bias[k] = <float>net.weights.output_bias[k] / <float>(FINE_UNIT * FINE_UNIT)
    memcpy(p.policy, net.weights.policy, sizeof(p.policy))


def adam(float[::1] gradient, float[::1] mean, float[::1] square):
    """Turn a gradient into Adam's step, and keep up its running averages."""
    if not 0 < gradient.shape[0] == mean.shape[0] == square.shape[0]:
        raise ValueError("the arrays differ in size")
    with nogil:
        adam_step(&gradient[0], &mean[0], &square[0], gradient.shape[0])


def move(float[::1] values, float[::1] step, float rate, float decay, float limit):
    if not 0 < values.shape[0] == step.shape[0]:
        raise ValueError("the arrays differ in size")
    with nogil:
        take_step(&values[0], &step[0], rate, decay, limit, values.shape[0])


cdef inline void predict(Fitting* fitting, const State* s, int seats, Forecast* forecast) noexcept nogil:
    cdef Evaluator* evaluator = fitting.evaluator
    cdef int seat, suit
    cdef float* guess
    cdef float* products
    evaluate(evaluator, s, 0)
    for seat in range(seats):
        guess = forecast.of[seat]
        guess[<int>WIN] = evaluator.values[seat].win
        guess[<int>DRAW] = draw_chance(evaluator, s, seat)
        guess[<int>GAIN] = evaluator.values[seat].margin
        guess[<int>LEARNED] = 0
        for suit in range(4):
            guess[CARDS_UP + suit] = count(s.played[seat] & CLUBS << suit)
            if not s.ending:
                products = fitting.products[seat][suit]
                multiply_pairs(evaluator.base.sums[seat][suit], evaluator.base.sums[seat][<int>SHARED],
                               products)
                guess[CARDS_UP + suit] += dot(products, fitting.head.suit_head, PAIRS)


cdef inline void even_out_luck(
    Fitting* fitting, const Step* step, int seats, const Forecast* turned, Forecast* target
) noexcept nogil:
    """In a target, put the mean guess for several cards in place of the guess for the one turned."""
    cdef const State* s = &step.state
    # Of three cards turned at once, any may come first in another sample.
    cdef Cards cards = step[0 if s.due & (s.due - 1) else 1].state.layouts[s.due_deck].unseen
    cdef Forecast guess
    cdef State other
    cdef int card, _, others = min(count(cards), OTHER_CARDS)
    for _ in range(others):
        card = any_card(fitting.random, cards)
        cards ^= bit(card)
        copy_state(&other, s)
        reveal(&other, card)
        reveal_at_random(&other, fitting.random)
        predict(fitting, &other, seats, &guess)
        add_scaled(target.of[0], guess.of[0], <float>1 / (others + 1), seats * TARGETS)
        add_scaled(target.of[0], turned.of[0], <float>-1 / (others + 1), seats * TARGETS)


cdef inline void swap_rows(Fitting* fitting, const uint16_t* inputs, int seats) noexcept nogil:
    cdef Parameters* gradient = fitting.gradient
    cdef const float* total
    cdef uint64_t changed
    cdef int i, word, seat
    for word in range(seats * BLOCK // 64):
        changed = changed_inputs(fitting.inputs + 64 * word, inputs + 64 * word)
        while changed:
            i = 64 * word + lowest(changed)
            changed &= changed - 1
            for seat in range(seats):
                total = fitting.totals[seat][sum_of_input(i)]
                add_scaled(gradient.rows[fitting.inputs[i]][seat != i // BLOCK], total, 1, WIDTH)
                add_scaled(gradient.rows[inputs[i]][seat != i // BLOCK], total, -1, WIDTH)
            fitting.inputs[i] = inputs[i]


cdef inline void back_through_hidden(
    Fitting* fitting, int seat, const float* guess, const float* target, float* at_pooled
) noexcept nogil:
    """The loss is cross-entropy for the chances, and squared error for the lead."""
    cdef Head* gradient = &fitting.gradient.head
    cdef const View* view = fitting.evaluator.base
    cdef float pooled[POOLED]
    cdef float hidden[HIDDEN]
    cdef float slopes[HIDDEN]
    cdef float total[POOLED]
    cdef int live[HIDDEN]
    cdef float[LEARNED] weights = [1, 0.15, <float>0.2 / GAIN_UNIT]
    cdef float slope
    cdef int j, k, n = 0
    for k in range(PAIRS):
        pooled[k] = <float>view.pooled[seat][k] / <float>FINE_UNIT
        pooled[PAIRS + k] = <float>view.all_pooled[k] / <float>FINE_UNIT - pooled[k]
    for j in range(HIDDEN):
        hidden[j], slopes[j] = <float>view.hidden[seat][j] / <float>FINE_UNIT, 0
    for k in range(LEARNED):
        slope = weights[k] * (guess[k] - target[k])
        gradient.output_bias[k] += slope
        add_scaled(gradient.output[k], hidden, slope, HIDDEN)
        add_scaled(slopes, fitting.head.output[k], slope, HIDDEN)
    for j in range(HIDDEN):
        live[n] = j
        n += view.hidden[seat][j] > 0
        gradient.hidden_bias[j] -= <float>2e-6 * <float>(view.hidden[seat][j] == 0)  # this keeps units alive
    for k in range(POOLED):
        total[k] = 0
    for k in range(n):
        j = live[k]
        gradient.hidden_bias[j] += slopes[j]
        add_scaled(gradient.hidden[j], pooled, slopes[j], POOLED)
        add_scaled(total, fitting.head.hidden[j], slopes[j], POOLED)
    for k in range(POOLED):
        at_pooled[k] = total[k]


cdef inline void descend(
    Fitting* fitting, int seats, const Forecast* guess, const Forecast* target
) noexcept nogil:
    """Back-propagate the position predicted last."""
    cdef const View* view = fitting.evaluator.base
    cdef float at_pooled[MAX_PLAYERS][POOLED]
    cdef float at_products[PAIRS]
    cdef float slope
    cdef int seat, other, suit
    swap_rows(fitting, view.description.inputs, seats)
    for seat in range(seats):
        back_through_hidden(fitting, seat, guess.of[seat], target.of[seat], at_pooled[seat])
    for seat in range(seats):
        for other in range(seats):
            if other != seat:
                add_scaled(at_pooled[seat], at_pooled[other] + PAIRS, 1, PAIRS)
        for suit in range(4):
            slope = SUIT_WEIGHT * (guess.of[seat][CARDS_UP + suit] - target.of[seat][CARDS_UP + suit])
            add_scaled(fitting.gradient.head.suit_head, fitting.products[seat][suit], slope, PAIRS)
            memcpy(at_products, at_pooled[seat], sizeof(at_products))
            add_scaled(at_products, fitting.head.suit_head, slope, PAIRS)
            back_through_pairs(view.sums[seat][suit], view.sums[seat][<int>SHARED], at_products,
                               fitting.totals[seat][suit], fitting.totals[seat][<int>SHARED])


cdef inline void fit(Fitting* fitting, const Step* steps, int n) noexcept nogil:
    """Walk a game backwards, since each target is built from those after it."""
    cdef uint16_t nothing[MAX_PLAYERS * BLOCK]
    cdef Forecast guess, target, after
    cdef int t, seat, k, seats = steps[0].state.rules.players
    cdef float trace
    memset(fitting.totals, 0, sizeof(fitting.totals))
    memset(nothing, 0, sizeof(nothing))
    predict(fitting, &steps[n - 1].state, seats, &after)
    target = after
    for t in range(n - 2, -1, -1):
        if steps[t].state.due:
            even_out_luck(fitting, steps + t, seats, &after, &target)
        predict(fitting, &steps[t].state, seats, &guess)
        if not steps[t].strays:
            descend(fitting, seats, &guess, &target)
        trace = 0 if steps[t].strays else LAMBDA
        for seat in range(seats):
            for k in range(TARGETS):
                target.of[seat][k] = guess.of[seat][k] + trace * (target.of[seat][k] - guess.of[seat][k])
        after = guess
    swap_rows(fitting, nothing, seats)


cdef ForVectors fit_with_vectors(Fitting* fitting, const Step* steps, int n) noexcept nogil:
    fit(fitting, steps, n)


cdef class Learner(SelfPlay):
    """One thread's share of training. It plays with its own copy of the net, and adds up a gradient."""

    cdef Fitting* fitting
    cdef Fitting room[2]  # for one that starts on a cache line

    def __cinit__(self):
        self.fitting = <Fitting*>on_cache_line(self.room)
        self.fitting.evaluator, self.fitting.random = &self.evaluator, &self.random

    def adopt(self, float[::1] values):
        cdef Parameters* p = parameters_of(values)
        fill_net(self.net, values)
        self.fitting.head = p.head

    def learn(self, list games, Net past not None, float[::1] gradient):
        """Play a game for each (rules, opponent), and add to the gradient of the loss."""
        cdef Rules table
        cdef int opponent, n
        self.past, self.fitting.gradient = past, parameters_of(gradient)
        self.policy_gradient = self.fitting.gradient.policy
        for rules, name in games:
            table, opponent = checked_rules(rules), _OPPONENTS[name]
            with nogil:
                n = self.play(table, opponent, True)
                if chosen_path != PORTABLE:
                    fit_with_vectors(self.fitting, self.steps, n)
                else:
                    fit(self.fitting, self.steps, n)
