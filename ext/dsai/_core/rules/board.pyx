"""The core's door to Python. Whatever passes it is checked, so the rest of the core trusts its input."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from dsai._core.rules.cards cimport ACES, DECK, UNKNOWN, Cards, bit, children, count, has, highest, lowest
from dsai._core.rules.deals cimport determinize, due_card, reveal_from
from dsai._core.rules.moves cimport (
    END, FOUNDATION, MAX_MOVES, Move, legal_moves, make_move, note_progress, placeable, reveal, turn_stock,
)
from dsai._core.rules.opening cimport open_game, shuffle_deal
from dsai._core.rules.plans cimport MAX_PLANS, Plan, sensible_plans, steps_of, tidy
from dsai._core.rules.state cimport (
    BLOCKED, BY_CUT, COLUMNS, MAX_HIDDEN, MAX_IDLE, MAX_PLAYERS, MAX_TALON, ONE_DECK, RACE, TURNS, WENT_OUT,
    Layout, add_to_piles, copy_state, fresh_cards_key, is_blocked, mover, state_key, waste_top, winners,
)


cdef int checked(object value, int low, int high, str name) except -1:
    if not isinstance(value, int) or not low <= value <= high:
        raise ValueError(f"{name} must be {low} to {high}, not {value!r}")
    return value


assert sizeof(Rules) <= 9, "the rules no longer fit in their key"


cdef Rules checked_rules(tuple rules) except *:
    players, mode, draw, passes, forced_aces, offers, start = rules
    cdef Rules checked_copy
    checked_copy.players = checked(players, 2, MAX_PLAYERS, "players")
    checked_copy.mode = checked(mode, 0, ONE_DECK, "mode")
    checked_copy.decks = 1 if checked_copy.mode == ONE_DECK else checked_copy.players
    checked_copy.draw = checked(draw, 1, 3, "draw")
    checked_copy.passes = checked(passes, 0, 9, "passes")
    checked_copy.forced_aces = bool(forced_aces)
    checked_copy.offers = checked(offers, 0, checked_copy.mode == TURNS, "turned")
    checked_copy.start = checked(start, 0, BY_CUT if start == BY_CUT else checked_copy.players, "start")
    return checked_copy


cdef int take(Cards* left, object card) except -1:
    """Strike a card off those of a deck that have no place yet."""
    cdef int number = checked(card, 0, 51, "a card")
    if not has(left[0], number):
        raise ValueError("a deck has the same card twice")
    left[0] ^= bit(number)
    return number


cdef int lay_column(Layout* layout, int column, object hidden, object run) except -1:
    cdef Cards last = 0
    layout.hidden[column] = checked(hidden, 0, MAX_HIDDEN, "a column's face-down cards")
    for card in run:
        if not has(children(last) if last else DECK, take(&layout.unseen, card)):
            raise ValueError("the face-up cards of a column must go down in alternating colours")
        last = bit(card)
        layout.run[column] |= last
    if not last:
        if hidden:
            raise ValueError("the last card of a column must be face up")
        layout.empty |= 1 << column
        return 0
    layout.face_up |= layout.run[column]
    layout.tails |= last
    layout.heads |= bit(highest(layout.run[column]))
    layout.lids |= bit(highest(layout.run[column])) if hidden else 0
    return 0


cdef int lay_out(Layout* layout, Rules rules, tuple parts) except -1:
    columns, waste, stock, pass_number = parts
    cdef int place, face_down = 0
    if len(columns) != COLUMNS:
        raise ValueError("a layout has seven columns")
    for place in range(COLUMNS):
        hidden, run = columns[place]
        lay_column(layout, place, hidden, run)
        face_down += layout.hidden[place]
    waste, talon = tuple(waste), (*waste, *stock)
    layout.size = checked(len(talon), 0, MAX_TALON, "the cards in a stock and waste")
    layout.waste = checked(len(waste), 0, layout.size, "the cards in a waste")
    layout.pass_number = checked(pass_number, 1, max(rules.passes, 1), "the pass")
    for place in range(layout.size):
        layout.talon[place] = UNKNOWN if talon[place] is None else take(&layout.unseen, talon[place])
        layout.unknown += layout.talon[place] == UNKNOWN
    if layout.waste and layout.talon[layout.waste - 1] == UNKNOWN:
        raise ValueError("the top of a waste must be known")
    if count(layout.unseen) != face_down + layout.unknown:
        raise ValueError("a deck must have 52 cards")
    return 0


cdef int build_piles(State* s, object played) except -1:
    cdef int seat, card
    for seat in range(s.rules.players):
        for number in played[seat]:
            s.played[seat] |= bit(take(&s.layouts[seat % s.rules.decks].unseen, number))
        s.score[seat] = count(s.played[seat])
    s.wanted = ACES
    for card in range(52):
        for seat in range(s.rules.players):
            if has(s.played[seat], card):
                if not has(s.wanted, card):
                    raise ValueError("the played cards do not make whole piles")
                add_to_piles(s, card)
    return 0


cdef int find_ending(State* s) except -1:
    cdef int deck
    if is_blocked(s):
        s.ending = BLOCKED
    for deck in range(s.rules.decks):
        if not (s.layouts[deck].face_up or s.layouts[deck].size):
            if s.ending == WENT_OUT:
                raise ValueError("two players cannot both have gone out")
            s.ending = WENT_OUT
            s.turn = s.turn if s.rules.mode == ONE_DECK else deck
    return 0


cdef int ends_to_block(State s, int counter) noexcept:
    """How far one idle count must rise to block the game, if the other racers are done."""
    cdef int ends = 0
    s.done |= ~(1 << counter)
    while not is_blocked(&s):
        s.idle[counter] += 1
        ends += 1
    return ends


cdef Board board_of(const State* s):
    cdef Board board = Board.__new__(Board)
    copy_state(&board.state, s)
    return board


cdef list listed(Cards cards):
    return [card for card in range(52) if has(cards, card)]


def carried_by(card):
    """The cards that may lie on this one in a column."""
    return listed(children(bit(checked(card, 0, 51, "a card"))))


cdef class Board:
    """A state that never changes. Seats count from 0."""

    def __init__(self, tuple rules, turn, idle, done, played, layouts, offered=False):
        cdef State s
        cdef int seat
        if self.state.rules.players:
            raise TypeError("a board never changes")
        memset(&s, 0, sizeof(State))
        s.rules = checked_rules(rules)
        if len(played) != s.rules.players or len(layouts) != s.rules.decks:
            raise ValueError("the players do not match the rules")
        if len(idle) != (s.rules.players if s.rules.mode == RACE else 1) or done and s.rules.mode != RACE:
            raise ValueError("only in a race has each player an idle count, or can be done")
        s.turn = checked(turn, 0, s.rules.players - 1, "the turn")
        for seat in range(s.rules.players):
            s.idle[seat] = checked(idle[seat], 0, MAX_IDLE, "idle") if seat < len(idle) else 0
            s.done |= (seat in done) << seat
            s.layouts[seat].unseen = DECK
        build_piles(&s, played)
        for seat in range(s.rules.decks):
            lay_out(&s.layouts[seat], s.rules, layouts[seat])
        find_ending(&s)
        if offered and (s.ending or not s.rules.offers or not waste_top(mover(&s))):
            raise ValueError("only the top of the mover's waste can be offered, in play under turned=plays")
        s.offered = bool(offered)
        s.hashed = True
        s.cards_key = fresh_cards_key(&s)
        self.state = s

    @property
    def turn(self):
        return self.state.turn

    @property
    def ending(self):
        return self.state.ending

    @property
    def offered(self):
        return bool(self.state.offered)

    @property
    def key(self):
        return state_key(&self.state)

    @property
    def fresh_key(self):
        """The key worked out from nothing, to check the one that is kept up move by move."""
        cdef State s = self.state
        s.cards_key = fresh_cards_key(&s)
        return state_key(&s)

    @property
    def tidy_key(self):
        """A key that stays the same while the mover hands runs between twins."""
        cdef State s = self.state
        tidy(&s)
        return state_key(&s)

    @property
    def scores(self):
        return tuple([self.state.score[seat] for seat in range(self.state.rules.players)])

    @property
    def idle(self):
        cdef Rules rules = self.state.rules
        return tuple([self.state.idle[seat] for seat in range(rules.players if rules.mode == RACE else 1)])

    @property
    def blocking(self):
        """How many more `end` moves without progress block the game, and how many would after progress."""
        cdef State fresh = self.state
        cdef int seat, left = 0, whole = 0
        note_progress(&fresh)
        for seat in range(len(self.idle) if self.state.rules.players else 0):
            left += ends_to_block(self.state, seat)
            whole += ends_to_block(fresh, seat)
        return left, whole

    @property
    def next_cards(self):
        """What `end` would turn."""
        cdef State s = self.state
        cdef Layout* layout = mover(&s)
        cdef int start = layout.waste if layout.waste < layout.size else 0
        if s.offered or not turn_stock(&s, layout):
            return []
        return [None if layout.talon[i] == UNKNOWN else layout.talon[i] for i in range(start, layout.waste)]

    @property
    def wanted(self):
        """The cards that some foundation would take."""
        return listed(self.state.wanted)

    @property
    def done(self):
        return listed(self.state.done)

    @property
    def winners(self):
        return listed(winners(&self.state)) if self.state.ending else []

    @property
    def due(self):
        """The deck and the column (None for the waste) of the next card to be shown, if any."""
        if not self.state.due:
            return None
        cdef int column = lowest(self.state.due) - MAX_TALON
        return self.state.due_deck, None if column < 0 else column

    def played(self, seat):
        return listed(self.state.played[checked(seat, 0, self.state.rules.players - 1, "the seat")])

    def unseen(self, deck):
        return listed(self.state.layouts[checked(deck, 0, self.state.rules.decks - 1, "the deck")].unseen)

    def placeable(self, deck):
        """The cards that some column of this layout would take."""
        deck = checked(deck, 0, self.state.rules.decks - 1, "the deck")
        return listed(placeable(&self.state.layouts[deck]))

    def makes_progress(self, move):
        cdef Layout* layout = mover(&self.state)
        if checked(move, 0, END + 1, "the move") >= END:
            return False
        return move & 7 == FOUNDATION or has(layout.lids | waste_top(layout), move >> 3)

    def layout(self, deck):
        """The columns, waste, stock and pass, as the constructor takes them."""
        cdef Layout* layout = &self.state.layouts[checked(deck, 0, self.state.rules.decks - 1, "the deck")]
        columns = [(layout.hidden[i], listed(layout.run[i])[::-1]) for i in range(COLUMNS)]
        talon = [None if layout.talon[i] == UNKNOWN else layout.talon[i] for i in range(layout.size)]
        return columns, talon[:layout.waste], talon[layout.waste:], layout.pass_number

    def legal_moves(self):
        cdef Move moves[MAX_MOVES]
        if self.state.ending or self.state.due or not self.state.rules.players:
            return []
        return sorted([moves[i] for i in range(legal_moves(&self.state, moves))])

    def plans(self):
        """The moves of each plan that search would look at."""
        cdef Plan plans[MAX_PLANS]
        cdef int i, n = sensible_plans(&self.state, plans) if self.legal_moves() else 0
        return [steps_of(&self.state, plans[i]) for i in range(n)]

    def after(self, move):
        if move not in self.legal_moves():
            raise ValueError("that move is not legal")
        cdef Board board = board_of(&self.state)
        make_move(&board.state, move)
        return board

    def reveal(self, card):
        if not self.state.due or card not in self.unseen(self.state.due_deck):
            raise ValueError("that card cannot be turned here")
        cdef Board board = board_of(&self.state)
        reveal(&board.state, card)
        return board

    def asking(self, seat):
        if self.state.rules.mode != RACE:
            raise ValueError("only in a race can any seat be asked")
        cdef Board board = board_of(&self.state)
        if not self.state.ending:
            board.state.turn = checked(seat, 0, self.state.rules.players - 1, "the seat")
        return board


cdef uint64_t perft(const State* s, const Deal* deal, int depth) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef State child
    cdef uint64_t total = 0
    cdef int i, n = 0 if s.ending else legal_moves(s, moves)
    if depth <= 1:
        return n if depth else 1
    for i in range(n):
        copy_state(&child, s)
        make_move(&child, moves[i])
        reveal_from(&child, deal)
        total += perft(&child, deal, depth - 1)
    return total


cdef class Dealer:
    """Holds the cards in the unknown places. No engine is ever given one."""

    def __cinit__(self, uint64_t number=0):
        shuffle_deal(&self.deal, number, MAX_PLAYERS)

    @staticmethod
    def sample(Board board not None, uint64_t seed, uint16_t number=0):
        """One of a seed's series of dealers that fit the board, each arrangement being equally likely."""
        cdef Dealer dealer = Dealer()
        determinize(&board.state, &dealer.deal, seed, number)
        return dealer

    @staticmethod
    def showing(rows):
        """A deal in which each deck has these seven cards face up, and any others first in its stock."""
        cdef Dealer dealer = Dealer()
        cdef Cards left
        cdef int deck, column, place
        for deck in range(checked(len(rows), 1, MAX_PLAYERS, "the decks")):
            left = DECK
            checked(len(rows[deck]), COLUMNS, COLUMNS + MAX_TALON, "the cards shown")
            cards = [take(&left, card) for card in rows[deck]]
            cards += listed(left)
            for place in range(MAX_TALON):
                dealer.deal.decks[deck].stock[place] = cards[COLUMNS + place]
            for column in range(COLUMNS):
                dealer.deal.decks[deck].down[column][column] = cards[column]
                for place in range(column):
                    dealer.deal.decks[deck].down[column][place] = cards.pop()
        return dealer

    cdef check_fits(self, Board board):
        cdef const Layout* layout
        cdef Cards cards
        cdef int deck, column, place
        for deck in range(board.state.rules.decks):
            layout, cards = &board.state.layouts[deck], 0
            for column in range(COLUMNS):
                for place in range(layout.hidden[column]):
                    cards |= bit(self.deal.decks[deck].down[column][place])
            for place in range(MAX_TALON - layout.unknown, MAX_TALON):
                cards |= bit(self.deal.decks[deck].stock[place])
            if cards != layout.unseen:
                raise ValueError("the position does not come from this deal")

    def opening(self, tuple rules):
        cdef Board board = Board.__new__(Board)
        cdef Cards cards
        cdef int deck
        open_game(&board.state, checked_rules(rules), &self.deal)
        for deck in range(board.state.rules.decks):
            cards = board.state.layouts[deck].face_up
            if count(cards) != COLUMNS:
                raise ValueError("a sampled deal has no opening")
        self.check_fits(board)
        board.state.hashed, board.state.cards_key = True, fresh_cards_key(&board.state)
        return board

    def due_card(self, Board board not None):
        if not board.state.due:
            raise ValueError("no card is due")
        return due_card(&board.state, &self.deal)

    def perft(self, Board board not None, depth):
        """The number of legal move sequences of this length. It cannot be interrupted: keep it shallow."""
        cdef int plies = checked(depth, 0, 64, "the depth")
        cdef uint64_t total
        if not board.legal_moves():
            return int(plies == 0)
        self.check_fits(board)
        with nogil:
            total = perft(&board.state, &self.deal, plies)
        return total
