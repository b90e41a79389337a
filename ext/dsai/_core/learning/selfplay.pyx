"""Games for training, in which the net looks one plan ahead."""

from libc.math cimport expf
from libc.stdint cimport uint64_t

from dsai._core.net.evaluator cimport Values, preference, evaluate, start_evaluator, weigh_plans, utility
from dsai._core.net.policy cimport FACTS, policy_logit, plan_features
from dsai._core.rules.board cimport checked_rules
from dsai._core.rules.deals cimport Deal, reveal_from
from dsai._core.rules.moves cimport Move, make_move
from dsai._core.rules.opening cimport open_game, shuffle_deal
from dsai._core.rules.plans cimport MAX_PLANS, make_plan, next_step, sensible_plans
from dsai._core.rules.policies cimport BOOK, GREEDY, policy_move
from dsai._core.rules.random cimport below, fraction, next_random
from dsai._core.rules.state cimport copy_state

cdef enum:  # players, beside the policies
    SELF = -1
    PAST = -2

cdef float EPSILON = 0.04  # the chance of trying any plan at all
cdef float MOVE_NOISE = 0.02  # plans this close to the best are tried often: choosing needs their values too
cdef float DECIDED = 0.99  # past this chance a game has little to teach,
cdef float PLAYED_OUT = 0.3  # and only this share of games goes on
cdef float IMITATE = 0.1  # the share of decisions that teach the policy, which needs far fewer than the net

OPPONENTS = {"self": SELF, "past": PAST, "greedy": GREEDY, "book": BOOK}


cdef class SelfPlay:
    def __cinit__(self, uint64_t seed):
        self.net = self.past = Net()
        self.random = seed

    def score(self, tuple rules, str opponent, int games, Net past=None):
        """The mean result of the net, looking one plan ahead, against an opponent in the other seats."""
        self.past = past or self.past
        cdef Rules table = checked_rules(rules)
        cdef int _, n, chosen = OPPONENTS[opponent]
        cdef double total = 0
        with nogil:
            for _ in range(games):
                n = self.play(table, chosen, False)
                total += evaluate(&self.evaluator, &self.steps[n - 1].state, 0).win
        return total / games

    cdef int play(self, Rules rules, int opponent, bint learning) noexcept nogil:
        """Fill `steps` with a game of the net in seat 0, and return their number."""
        cdef State s
        cdef Deal deal
        cdef Plan plans[MAX_PLANS]
        cdef int n, choices
        cdef bint to_the_end = not learning or fraction(&self.random) < PLAYED_OUT
        shuffle_deal(&deal, next_random(&self.random) | 1ULL << 63, rules.decks)  # past all numbered deals
        open_game(&s, rules, &deal)
        if rules.mode:  # these modes always start with seat 0
            s.turn = below(&self.random, rules.players)
        start_evaluator(&self.evaluator, self.net.weights)
        start_evaluator(&self.past_evaluator, self.past.weights)
        self.is_decided = False
        for n in range(MAX_STEPS):
            copy_state(&self.steps[n].state, &s)
            self.steps[n].strays = False
            if s.ending or self.is_decided and not to_the_end:
                return n + 1
            if s.due:
                reveal_from(&s, &deal)
                continue
            choices = 1
            while choices == 1 and not (s.due or s.ending):  # no search asks what a forced move leads to
                choices = sensible_plans(&s, plans)
                self.steps[n].strays |= self.move(&s, plans, choices, opponent if s.turn else SELF, learning)
        return MAX_STEPS

    cdef bint move(self, State* s, const Plan* plans, int n, int player, bint learning) noexcept nogil:
        """Make one player's move. Returns whether it strays from what the net would play."""
        cdef Values values[MAX_PLANS]
        cdef float utilities[MAX_PLANS]
        cdef float noisy, most = -1e9
        cdef int i, best = 0, chosen = 0
        cdef Move move
        cdef bint strays
        if n > 1 and (learning or player == SELF):
            chosen = best = weigh_plans(&self.evaluator, s, plans, n, values)
            for i in range(n):
                utilities[i] = preference(plans[i], utility(values[i][s.turn]))
            self.is_decided = False
            for i in range(s.rules.players):
                self.is_decided |= values[best][i].win > DECIDED
            if learning and fraction(&self.random) < IMITATE:
                self.imitate(s, plans, n, utilities, best)
        if player >= 0:
            move = policy_move(s, player, &self.random)
            strays = move != next_step(s, plans[best])
            make_move(s, move)
            return strays
        if n > 1 and player == PAST:
            chosen = weigh_plans(&self.past_evaluator, s, plans, n, values)
        elif n > 1 and learning and fraction(&self.random) < EPSILON:
            chosen = below(&self.random, n)
        elif n > 1 and learning:
            for i in range(n):
                noisy = utilities[i] + MOVE_NOISE * fraction(&self.random)
                if noisy > most:
                    chosen, most = i, noisy
        make_plan(s, plans[chosen])
        return chosen != best and learning and utilities[best] - utilities[chosen] > MOVE_NOISE / 2

    cdef void imitate(
        self, const State* s, const Plan* plans, int n, const float* utilities, int best
    ) noexcept nogil:
        """The policy learns to like the net's choice, the more so the more is at stake."""
        cdef float odds[MAX_PLANS]
        cdef int features[FACTS]
        cdef float total = 0, stake = 0
        cdef int i, k
        for i in range(n):
            odds[i] = expf(policy_logit(self.net.weights.policy, s, plans[i]))
            total += odds[i]
            stake += (utilities[best] - utilities[i]) / (n - 1)
        for i in range(n):
            for k in range(plan_features(s, plans[i], features)):
                self.policy_gradient[features[k]] += min(stake, <float>0.1) * (odds[i] / total - (i == best))
