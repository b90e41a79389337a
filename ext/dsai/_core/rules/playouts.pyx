"""Moves and whole games by the policies that need no search."""

from libc.stdint cimport uint64_t

from dsai._core.machine.processor cimport ForVectors, use_vectors
from dsai._core.rules.board cimport Board, Dealer, board_of, checked_rules
from dsai._core.rules.deals cimport reveal_from
from dsai._core.rules.moves cimport Move, make_move
from dsai._core.rules.opening cimport open_game, shuffle_deal
from dsai._core.rules.policies cimport BOOK, GREEDY, RANDOM, policy_move
from dsai._core.rules.state cimport Rules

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
    if not use_vectors:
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
