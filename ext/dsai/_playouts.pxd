from dsai._deals cimport Deal
from dsai._random cimport Random
from dsai._state cimport State


cdef int play_out(State* s, const Deal* deal, int policy, Random* random) noexcept nogil
