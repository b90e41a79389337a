# When to stop a search before its limits: once more of it is unlikely to change the move.
#
# A runner-up may turn out better than the best plan, the more so the smaller its gap is against the error of
# that gap. What that promises is held against the cost of searching as long again. So the time goes to close
# calls late in the game, and little to the opening or a game that is decided.

from libc.math cimport sqrtf

from dsai._core.search.backup cimport spread_of
from dsai._core.search.base cimport RootPlan

cdef extern from *:  # a .pxd cannot hold a constant that is not an int
    const double PRICE "0.075"  # of all that the limits allow. On average a decision then takes a sixth of it


cdef inline bint is_worth_going_on(const RootPlan* results, int count, double cost) noexcept nogil:
    """`cost` is the share of the limits that doubling the search would take."""
    cdef double fall, gain = 0
    cdef int i, best = 0, visits = 0
    for i in range(count):
        best = i if results[i].rank > results[best].rank else best
        visits += results[i].visits
    for i in range(count):
        if results[i].gap_error > 0:
            # The tail is heavier than a normal one, as a search now and then finds a refutation.
            fall = 1 / (1 + max(results[best].value.win - results[i].value.win, 0) / results[i].gap_error)
            gain += results[i].gap_error * fall * fall * fall
    gain *= spread_of(results[best].value.win, 0.005)  # in a decided game, few of those doubts are real
    # Errors shrink as a search grows. This undoes that, so that one price serves short and long limits.
    return gain * sqrtf(sqrtf(visits)) > PRICE * cost
