# What the known cards allow: how far each seat could get if no card were turned, alone and with help.
#
# It is a hopeful guess, made on whole sets of cards. Every stock card is at hand, no move closes the door
# on another, and each place holds as many cards as want it. Yet it shows at once which card a rival is
# waiting for, which a search needs a whole pass of the stock to see.

from dsai._core.rules.cards cimport CLUBS, DECK, KINGS, Cards, children, twins
from dsai._core.rules.state cimport COLUMNS, Layout, State, deck_of

cdef struct Reach:
    Cards up  # cards that can go up
    Cards bare  # column cards that can be uncovered
    Cards moved  # first cards of runs, and stock cards, that can go to a column

cdef struct Outlook:  # of one seat
    Cards at_hand  # the cards of its stock and waste that will come to the top
    Cards under[2]  # covered cards, by which of the two suits of the other colour lies on them
    Reach alone
    Reach helped  # if the others put up all that they can, too


cdef inline Cards chain(Cards start, Cards links) noexcept nogil:
    """The links that can be reached from `start`, going up a suit through links alone."""
    cdef Cards reached = start & links
    cdef int i
    for i in range(4):
        reached |= reached << (4 << i) & links
        links &= links << (4 << i)
    return reached


cdef inline Cards if_any(Cards bits, Cards cards) noexcept nogil:
    """`cards if bits else 0`, with no branch to mispredict."""
    return cards & -<Cards>(bits != 0)


cdef inline Cards one_parent(Cards cards, int which) noexcept nogil:
    """For each card, the first or the second of the two that it can lie on."""
    cdef Cards low = CLUBS * (3 if which else 5)
    return ((cards & low) << 1 + which | cards >> 1 + which & low) << 4 & DECK


cdef inline void spread(
    const Layout* layout, const Outlook* outlook, Cards wanted, Cards given, Reach* reach
) noexcept nogil:
    """Grow a reach until nothing more follows. `given` are the cards that others put up."""
    cdef Cards talon = outlook.at_hand, bases = layout.heads & ~layout.lids
    cdef Cards up = reach.up, bare = reach.bare, moved = reach.moved, hosts, new = 1
    while new:
        hosts = bare | moved & talon
        bare |= (layout.face_up & twins(hosts) | outlook.under[0] & one_parent(up, 0)
                 | outlook.under[1] & one_parent(up, 1))
        moved |= (layout.heads | talon) & (
            children(hosts) | if_any(layout.empty | bases & (up | moved), KINGS & ~bases))
        up = chain(wanted, bare | talon | given) & (bare | talon)
        new = up ^ reach.up | bare ^ reach.bare | moved ^ reach.moved
        reach[0] = Reach(up, bare, moved)


cdef inline void look_alone(const Layout* layout, Cards wanted, Outlook* outlook) noexcept nogil:
    cdef Cards first = 0
    cdef int column
    for column in range(COLUMNS):
        first |= layout.run[column] & one_parent(layout.run[column], 0)
    outlook.under[0], outlook.under[1] = first, layout.face_up & ~(first | layout.tails)
    outlook.alone = Reach(0, layout.tails, 0)
    spread(layout, outlook, wanted, 0, &outlook.alone)


cdef inline Cards look_together(const State* s, int seats, Outlook* outlooks) noexcept nogil:
    """From each seat's reach alone, fill in its reach with help. Returns all the cards that can go up."""
    cdef Cards given = 0, before = 0, opened
    cdef Outlook* outlook
    cdef int seat
    for seat in range(seats):
        outlooks[seat].helped = outlooks[seat].alone
        given |= outlooks[seat].alone.up
    while given != before:
        before = given
        for seat in range(seats):
            outlook = &outlooks[seat]
            opened = given << 4 & (outlook.helped.bare | outlook.at_hand) & ~outlook.helped.up
            if opened:
                spread(&s.layouts[deck_of(s, seat)], outlook, s.wanted, given, &outlook.helped)
                given |= outlook.helped.up
    return given
