"""Many games stepped in one call, and the observation that every learning environment shows."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from dsai._core.rules.board cimport Board, board_of, checked_rules
from dsai._core.rules.cards cimport UNKNOWN, Cards, count, has, lowest
from dsai._core.rules.deals cimport Deal, determinize, reveal_from
from dsai._core.rules.moves cimport DONE, END, FOUNDATION, MAX_MOVES, Move, legal_moves, make_move
from dsai._core.rules.opening cimport open_game, shuffle_deal
from dsai._core.rules.plans cimport MAX_PLANS, Plan, next_step, prepares, sensible_plans
from dsai._core.rules.policies cimport BOOK, RANDOM, policy_move
from dsai._core.rules.random cimport Random, mix
from dsai._core.rules.state cimport (
    COLUMNS, MAX_PLAYERS, RACE, Layout, Rules, State, deck_of, fresh_cards_key, mover, seat_after, waste_top,
    winners,
)

from threading import Lock

cdef enum:
    ACTIONS = DONE + 1
    STALLING_LIMIT = 200  # the referee's
    CARDS = 52

cdef struct SeatView:  # one seat's part of an observation, as docs/api.md lays it down
    uint8_t columns[COLUMNS][CARDS]
    uint8_t waste_top[CARDS]
    uint8_t waste[CARDS]
    uint8_t stock[CARDS]
    uint8_t unseen[CARDS]
    uint8_t played[CARDS]
    uint8_t hidden[COLUMNS]  # the last row starts here
    uint8_t waste_size
    uint8_t stock_size
    uint8_t pass_number
    uint8_t score
    uint8_t idle
    uint8_t done
    uint8_t to_move
    uint8_t offered
    uint8_t padding[CARDS - COLUMNS - 8]

ROWS = sizeof(SeatView) // CARDS

cdef struct Game:
    State state
    Deal deal
    uint64_t number
    uint8_t stalled[MAX_PLAYERS]  # each seat's moves in a row with neither progress nor `end`


cdef inline void mark(uint8_t* row, Cards cards) noexcept nogil:
    while cards:
        row[lowest(cards)] = 1
        cards &= cards - 1


cdef void write_view(const State* s, int seat, SeatView* view) noexcept nogil:
    cdef const Layout* layout = &s.layouts[deck_of(s, seat)]
    cdef int place
    memset(view, 0, sizeof(SeatView))
    for place in range(COLUMNS):
        mark(view.columns[place], layout.run[place])
        view.hidden[place] = layout.hidden[place]
    for place in range(layout.waste):
        if layout.talon[place] != UNKNOWN:
            view.waste[layout.talon[place]] = layout.waste - place
    for place in range(layout.waste, layout.size):
        if layout.talon[place] != UNKNOWN:
            view.stock[layout.talon[place]] = place - layout.waste + 1
    mark(view.waste_top, waste_top(layout))
    mark(view.unseen, layout.unseen)
    mark(view.played, s.played[seat])
    view.waste_size = layout.waste
    view.stock_size = layout.size - layout.waste
    view.pass_number = layout.pass_number
    view.score = s.score[seat]
    view.idle = min(s.idle[seat if s.rules.mode == RACE else 0], 255)
    view.done = has(s.done, seat)
    view.to_move = s.turn == seat
    view.offered = s.offered and s.turn == seat


cdef void write_observation(const State* s, int seat, SeatView* views) noexcept nogil:
    cdef int i
    for i in range(s.rules.players):
        write_view(s, seat, &views[i])
        seat = seat_after(s, seat)


cdef void write_mask(const State* s, uint8_t* mask) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int i
    memset(mask, 0, ACTIONS)
    for i in range(legal_moves(s, moves)):
        mask[moves[i]] = 1


cdef void write_sensible_mask(const State* s, bint has_shifted, uint8_t* mask) noexcept nogil:
    """The first move of each plan. Cards that have just been shifted must be used, not shifted again."""
    cdef Plan plans[MAX_PLANS]
    cdef Move step
    cdef int i
    memset(mask, 0, ACTIONS)
    for i in range(sensible_plans(s, plans)):
        step = next_step(s, plans[i])
        if not (has_shifted and prepares(step, plans[i])):
            mask[step] = 1


cdef bint is_legal(const State* s, int64_t action) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int i
    for i in range(legal_moves(s, moves)):
        if moves[i] == action:
            return True
    return False


cdef int leaders_without(const State* s, int loser) noexcept nogil:
    cdef int seat, best = 0, seats = 0
    for seat in range(s.rules.players):
        if seat != loser and s.score[seat] >= best:
            seats = 1 << seat | (seats if s.score[seat] == best else 0)
            best = s.score[seat]
    return seats


cdef int play(Game* game, Move move) noexcept nogil:
    """Make a legal move as the referee would. Returns a bit for each winner if it ends the game."""
    cdef State* s = &game.state
    cdef int seat = s.turn
    cdef Cards progress = mover(s).lids | waste_top(mover(s))
    if move != DONE:
        game.stalled[seat] += 1
        if move == END or move & 7 == FOUNDATION or has(progress, move >> 3):
            game.stalled[seat] = 0
    make_move(s, move)
    reveal_from(s, &game.deal)
    if game.stalled[seat] > STALLING_LIMIT:
        return leaders_without(s, seat)
    return winners(s) if s.ending else 0


cdef inline int64_t action_at(const char* actions, Py_ssize_t index) noexcept nogil:
    cdef int64_t action = 0
    memcpy(&action, actions + 8 * index, 8)  # bytes need not be aligned
    return action


cdef bytearray buffer(size_t size):
    """Not cleared, since all of it is about to be written."""
    return PyByteArray_FromStringAndSize(NULL, size)


def observe(Board board not None, int seat):
    if not 0 <= seat < board.state.rules.players:
        raise ValueError("there is no such seat")
    observation = buffer(board.state.rules.players * sizeof(SeatView))
    write_observation(&board.state, seat, <SeatView*>PyByteArray_AS_STRING(observation))
    return observation


def sensible_mask(Board board not None, bint has_shifted):
    mask = bytearray(ACTIONS)
    if board.legal_moves():
        write_sensible_mask(&board.state, has_shifted, <uint8_t*>PyByteArray_AS_STRING(mask))
    return mask


cdef Board board_for_python(const State* s):
    cdef Board board = board_of(s)
    board.state.hashed = True
    board.state.cards_key = fresh_cards_key(&board.state)
    return board


@cython.final
cdef class Games:
    """Games in progress. Arrays pass as bytes, so that building the core needs no NumPy."""

    cdef Game* games
    cdef Py_ssize_t size
    cdef State* starts  # NULL, or for each game the position that it starts from
    cdef Rules rules
    cdef uint64_t next_deal
    cdef Random random
    cdef object lock  # the work is done without the GIL

    def __cinit__(self, Py_ssize_t size, tuple rules, uint64_t first_deal, list starts=None):
        cdef Py_ssize_t i
        if size < 1:
            raise ValueError("a batch needs a game")
        self.rules, self.lock = checked_rules(rules), Lock()
        self.next_deal = self.random = first_deal
        self.games = <Game*>calloc(size, sizeof(Game))
        if not self.games:
            raise MemoryError
        self.size = size
        if starts:
            self.keep_starts(starts)
        for i in range(size):
            self.deal_next(i)

    def __dealloc__(self):
        free(self.games)
        free(self.starts)

    cdef keep_starts(self, list boards):
        cdef Board board
        cdef Py_ssize_t i
        for board in boards:
            if not board.legal_moves() or memcmp(&board.state.rules, &self.rules, sizeof(Rules)):
                raise ValueError("a start must have a move, and the rules of the batch")
        self.starts = <State*>calloc(self.size, sizeof(State))
        if not self.starts:
            raise MemoryError
        for i in range(self.size):
            self.starts[i] = (<Board>boards[i % len(boards)]).state
            self.starts[i].hashed = False

    cdef void deal_next(self, Py_ssize_t index) noexcept nogil:
        cdef Game* game = &self.games[index]
        game.number = self.next_deal % (<uint64_t>1 << 53)
        self.next_deal += 1
        if self.starts:
            game.state = self.starts[index]
            determinize(&game.state, &game.deal, mix(game.number), 0)
        else:
            shuffle_deal(&game.deal, game.number, self.rules.decks)
            open_game(&game.state, self.rules, &game.deal)
        memset(game.stalled, 0, sizeof(game.stalled))

    cdef void advance(self, Py_ssize_t index, Move move, float* shares) noexcept nogil:
        cdef int seat, won = play(&self.games[index], move)
        if won:
            for seat in range(self.rules.players):
                shares[index * self.rules.players + seat] = <float>has(won, seat) / count(won)
            self.deal_next(index)

    def step(self, bytes actions not None):
        """Play an int64 action in every game, and return the float32 rewards.

        If one is illegal nothing is played, and the ValueError holds that game's index.
        """
        if len(actions) != 8 * self.size:
            raise TypeError("each game needs one action")
        rewards = bytearray(self.size * self.rules.players * sizeof(float))
        cdef float* shares = <float*>PyByteArray_AS_STRING(rewards)
        cdef const char* moves = actions
        cdef Py_ssize_t i
        with self.lock, nogil:
            for i in range(self.size):
                if not is_legal(&self.games[i].state, action_at(moves, i)):
                    raise ValueError(i)
            for i in range(self.size):
                self.advance(i, <Move>action_at(moves, i), shares)
        return rewards

    def reply(self, int seat, opponent):
        """Play all the other seats until this one is to move in every game. Returns rewards as `step` does.

        `opponent` is a policy of `playouts.POLICIES`, or a function from a board to a move.
        """
        cdef int policy = -1 if callable(opponent) else opponent
        if not (0 <= seat < self.rules.players and (callable(opponent) or RANDOM <= policy <= BOOK)):
            raise ValueError("there is no such seat or policy")
        rewards = bytearray(self.size * self.rules.players * sizeof(float))
        cdef float* shares = <float*>PyByteArray_AS_STRING(rewards)
        cdef const State* s
        cdef int64_t move = 0
        cdef Py_ssize_t i
        with self.lock, nogil:
            for i in range(self.size):
                s = &self.games[i].state
                while s.turn != seat:
                    if policy >= 0:
                        move = policy_move(s, policy, &self.random)
                    else:
                        with gil:
                            move = opponent(board_for_python(s))
                            if not is_legal(s, move):
                                raise ValueError("that move is not legal")
                    self.advance(i, <Move>move, shares)
        return rewards

    def look(self, bint sensible):
        """The movers' observations and masks, the uint8 seats to move, and the uint64 deal numbers."""
        observations = buffer(self.size * self.rules.players * sizeof(SeatView))
        masks, turns, deals = buffer(self.size * ACTIONS), buffer(self.size), buffer(self.size * 8)
        cdef SeatView* views = <SeatView*>PyByteArray_AS_STRING(observations)
        cdef uint8_t* mask = <uint8_t*>PyByteArray_AS_STRING(masks)
        cdef uint8_t* turn = <uint8_t*>PyByteArray_AS_STRING(turns)
        cdef uint64_t* deal = <uint64_t*>PyByteArray_AS_STRING(deals)
        cdef const State* s
        cdef Py_ssize_t i
        with self.lock, nogil:
            for i in range(self.size):
                s = &self.games[i].state
                write_observation(s, s.turn, views + i * self.rules.players)
                if sensible:
                    write_sensible_mask(s, self.games[i].stalled[s.turn], mask + i * ACTIONS)
                else:
                    write_mask(s, mask + i * ACTIONS)
                turn[i], deal[i] = s.turn, self.games[i].number
        return observations, masks, turns, deals

    def choose(self, int policy):
        """The int64 action that a policy of `playouts.POLICIES` takes in each game."""
        if not RANDOM <= policy <= BOOK:
            raise ValueError("there is no such policy")
        actions = buffer(self.size * 8)
        cdef int64_t* action = <int64_t*>PyByteArray_AS_STRING(actions)
        cdef Py_ssize_t i
        with self.lock, nogil:
            for i in range(self.size):
                action[i] = policy_move(&self.games[i].state, policy, &self.random)
        return actions

    def board(self, Py_ssize_t index):
        if not 0 <= index < self.size:
            raise IndexError(index)
        with self.lock:
            return board_for_python(&self.games[index].state)
