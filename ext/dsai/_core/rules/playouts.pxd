from dsai._core.rules.deals cimport Deal
from dsai._core.rules.random cimport Random
from dsai._core.rules.state cimport State


cdef int play_out(State* s, const Deal* deal, int policy, Random* random) noexcept nogil
