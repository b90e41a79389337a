# The values of the plans at the root, and how far a much longer search may yet move them.
#
# A value wanders from round to round. What is reported is its mean, with later rounds counting for more,
# and its error comes from how far it has wandered and from how little of its line has been searched.

from libc.math cimport fabsf, sqrtf

from dsai._core.net.evaluator cimport Value, preference, utility
from dsai._core.rules.plans cimport MAX_PLANS
from dsai._core.search.backup cimport Siblings, spread_of, value_siblings
from dsai._core.search.base cimport RootPlan
from dsai._core.search.graph cimport Graph, Node, child_of, is_won, value_for

cdef struct Trends:  # weighted sums over the rounds
    int rounds
    double weights
    double wins[MAX_PLANS]
    double margins[MAX_PLANS]
    double products[MAX_PLANS][MAX_PLANS]  # of two plans' chances


cdef inline void start_trends(Trends* trends, int count) noexcept nogil:
    cdef int i, j
    trends.rounds, trends.weights = 0, 0
    for i in range(count):
        trends.wins[i] = trends.margins[i] = 0
        for j in range(count):
            trends.products[i][j] = 0


cdef inline void note_round(Trends* trends, const Graph* graph, const Node* root) noexcept nogil:
    cdef Siblings siblings
    cdef Value values[MAX_PLANS]
    cdef int i, j
    trends.rounds += 1
    cdef double weight = <double>trends.rounds * trends.rounds
    trends.weights += weight
    value_siblings(graph, root, &siblings)
    for i in range(siblings.count):
        values[i] = value_for(graph, &siblings.values[i], root.seat)
        trends.wins[i] += weight * values[i].win
        trends.margins[i] += weight * values[i].margin
        for j in range(i + 1):
            trends.products[i][j] += weight * values[i].win * values[j].win


cdef inline double covariance(
    const Trends* trends, const double* lags, const bint* is_open, int i, int j
) noexcept nogil:
    """Of two plans' chances over the rounds. A mean that lags behind the latest value counts too."""
    cdef double weights = trends.weights
    if not (trends.rounds and is_open[i] and is_open[j]):
        return 0
    return (trends.products[max(i, j)][min(i, j)] / weights
            - trends.wins[i] * trends.wins[j] / (weights * weights) + lags[i] * lags[j])


# The factors below are fitted so that 1.96 errors hold what a search twenty times as long finds, 19 times
# in 20. `python -m dsai.bench.intervals` checks that.

cdef inline float lateness(int unseen, float halfway) noexcept nogil:
    """From 0 to 1. The fewer cards are unseen, the more turns on their order, which the net knows least."""
    return 1 / (1 + unseen * unseen / (halfway * halfway))


cdef inline float shrinkage(int visits) noexcept nogil:
    """The eighth root: a search goes deeper only slowly."""
    return 1 / sqrtf(sqrtf(sqrtf(1 + visits)))


cdef inline float wander(double variance) noexcept nogil:
    """A standard deviation, damped where it is large: one discovery does not foretell another as great."""
    cdef float deviation = sqrtf(max(variance, 0))
    return deviation / (1 + deviation / 0.06)


cdef inline float error_of(double variance, float chance, int unseen, int visits) noexcept nogil:
    cdef float spread = spread_of(chance, 0.005), late = lateness(unseen, 8)
    return 2.45 * wander(variance) + shrinkage(visits) * (
        spread * (0.002 + 0.05 * lateness(unseen, 16)) + 0.32 * sqrtf(spread) * late * late)


cdef inline float gap_error_of(
    double variance, float best, float chance, int unseen, int visits
) noexcept nogil:
    """Both plans share most of their error. A wide gap is the least sure, as few visits go to it."""
    cdef float spread = spread_of((best + chance) / 2, 0.005), late = lateness(unseen, 8)
    return 1.2 * wander(variance) + shrinkage(visits) * (
        0.45 * fabsf(best - chance) + 0.003 * spread + sqrtf(spread) * late * (0.045 + 0.09 * late))


cdef inline float optimism(float chance, int visits) noexcept nogil:
    """The mover is flattered: the plan that looks best is likely to be one that the net overrates."""
    return 0.04 * chance * (1 - chance) * shrinkage(visits)


cdef inline void estimate_plans(
    const Trends* trends, const Graph* graph, const Node* root, int unseen, RootPlan* results
) noexcept nogil:
    cdef Siblings siblings
    cdef RootPlan* found
    cdef const Node* child
    cdef double lags[MAX_PLANS]
    cdef bint is_open[MAX_PLANS]
    cdef double variance
    cdef int i, fewest, best = 0
    value_siblings(graph, root, &siblings)
    for i in range(siblings.count):
        found, child = &results[i], child_of(graph, root.edges + i)
        found.value, found.visits = value_for(graph, &siblings.values[i], root.seat), child.visits
        is_open[i] = not child.exact
        if is_open[i] and trends.rounds:
            lags[i] = found.value.win - trends.wins[i] / trends.weights
            found.value = Value(trends.wins[i] / trends.weights, trends.margins[i] / trends.weights)
        found.rank = preference(siblings.edges[i].label, utility(found.value)) + is_won(child, root.seat)
        best = i if found.rank > results[best].rank else best
    for i in range(siblings.count):
        found = &results[i]
        found.error = found.gap_error = 0
        if is_open[i]:
            variance = covariance(trends, lags, is_open, i, i)
            found.error = error_of(variance, found.value.win, unseen, found.visits)
        if i != best and (is_open[i] or is_open[best]):
            variance = (covariance(trends, lags, is_open, i, i)
                        + covariance(trends, lags, is_open, best, best)
                        - 2 * covariance(trends, lags, is_open, i, best))
            fewest = i if is_open[i] and (not is_open[best] or found.visits < results[best].visits) else best
            found.gap_error = gap_error_of(
                variance, results[best].value.win, found.value.win, unseen, results[fewest].visits)
