"""Moves and whole games by the policies that need no search."""

from libc.stdint cimport uint64_t

from dsai._core.machine.processor cimport PORTABLE, ForVectors, chosen_path
from dsai._core.rules.board cimport Board, Dealer, board_of, checked_rules
from dsai._core.rules.deals cimport determinize, reveal_from
from dsai._core.rules.moves cimport Move, make_move
from dsai._core.rules.opening cimport open_game, shuffle_deal
from dsai._core.rules.policies cimport BOOK, GREEDY, RANDOM, policy_move
from dsai._core.rules.state cimport MAX_PLAYERS, Rules, copy_state, result

POLICIES = {"random": RANDOM, "greedy": GREEDY, "book": BOOK}


cdef inline int follow_policy(State* s, const Deal* deal, int policy, Random* random) noexcept nogil:
    cdef int moves = 0
    s.hashed = False
    reveal_from(s, deal)
    while not s.ending:
        make_move(s, policy_move(s, policy, random))
        reveal_from(s, deal)
        moves += 1
    return moves


cdef ForVectors follow_with_vectors(
    State* s, const Deal* deal, int policy, Random* random, int* moves
) noexcept nogil:
    """The gain is from the bit instructions that came with AVX2."""
    cdef State own = s[0]  # the compiler knows that nothing else points to these copies
    cdef Random luck = random[0]
    if policy == RANDOM:  # with a constant here, the loop holds one policy alone
        moves[0] = follow_policy(&own, deal, RANDOM, &luck)
    else:
        moves[0] = follow_policy(&own, deal, policy, &luck)
    s[0], random[0] = own, luck


cdef int play_out(State* s, const Deal* deal, int policy, Random* random) noexcept nogil:
    """Play to the end of the game, and return the number of moves."""
    cdef int moves
    if chosen_path == PORTABLE:
        return follow_policy(s, deal, policy, random)
    follow_with_vectors(s, deal, policy, random, &moves)
    return moves


def choose(Board board not None, str policy, uint64_t seed):
    if not board.legal_moves():
        raise ValueError("there is no move to choose")
    cdef Random random = seed
    return policy_move(&board.state, POLICIES[policy], &random)


def finish(Board board not None, Dealer dealer not None, list policies):
    """Play on with `greedy` or `book` in each seat. Returns the moves and the last board."""
    cdef State s = board.state
    cdef int[4] seats
    cdef Random unused = 0
    cdef Move move
    if not board.legal_moves() or "random" in policies or len(policies) != s.rules.players:
        raise ValueError("each seat of an unfinished game needs `greedy` or `book`")
    dealer.check_fits(board)
    for seat, policy in enumerate(policies):
        seats[seat] = POLICIES[policy]
    moves = []
    while not s.ending:
        move = policy_move(&s, seats[s.turn], &unused)
        make_move(&s, move)
        reveal_from(&s, &dealer.deal)
        moves.append(move)
    return moves, board_of(&s)


def total_results(Board board not None, Dealer dealer, str policy, uint64_t seed, int first, int games):
    """Each seat's total result over playouts: on the dealer's cards, or else on a seed's series of deals."""
    cdef int game, seat, chosen = POLICIES[policy]
    cdef double[MAX_PLAYERS] totals = [0, 0, 0, 0]
    cdef bint samples = dealer is None
    cdef Random random = seed + first
    cdef State s
    cdef Deal deal
    if not board.state.rules.players or first < 0:
        raise ValueError("there is no game to play")
    if not samples:
        dealer.check_fits(board)
        deal = dealer.deal
    with nogil:
        for game in range(first, first + games):
            copy_state(&s, &board.state)
            if samples:
                determinize(&s, &deal, seed, game)
            play_out(&s, &deal, chosen, &random)
            for seat in range(s.rules.players):
                totals[seat] += result(&s, seat)
    return [totals[seat] for seat in range(board.state.rules.players)]


def count_playout_moves(tuple rules, str policy, uint64_t first_deal, int games):
    """Deal and play whole games, and return the number of moves made. For the benchmark."""
    cdef Rules table = checked_rules(rules)
    cdef int game, chosen = POLICIES[policy]
    cdef Random random = first_deal
    cdef uint64_t moves = 0
    cdef State s
    cdef Deal deal
    with nogil:
        for game in range(games):
            shuffle_deal(&deal, first_deal + game, table.decks)
            open_game(&s, table, &deal)
            moves += play_out(&s, &deal, chosen, &random)
    return moves
