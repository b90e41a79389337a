from dsai._core.rules.deals cimport Deal
from dsai._core.rules.state cimport Rules, State


cdef class Board:
    cdef State state


cdef class Dealer:
    cdef Deal deal
    cdef check_fits(self, Board board)


cdef Rules checked_rules(tuple rules) except *
cdef Board board_of(const State* s)
