"""A whole turn of a game with real cards, typed on one line, such as `8d 4s e 5h`."""

from contextlib import suppress

from dsai.errors import IllegalMoveError, InputError, quoted
from dsai.game.cards import END, Card, Move
from dsai.game.position import Position
from dsai.game.reading import parse_card, read_known_cards
from dsai.game.reading.cards import read_move
from dsai.game.referee import Game
from dsai.game.typed import parse_move
from dsai.session.entries import Entry, put, take_back
from dsai.session.frames import seen_by

MAX_LINE = 600  # characters: going out in one turn takes about 400
_MOST_WORDS = 9  # "seven of hearts onto the eight of spades"


class ClashError(InputError):
    """What was typed goes against a card that was entered before, so one of the two is a slip."""

    def __init__(self, why: object, seat: int, card: Card) -> None:
        super().__init__(str(why))
        self.seat, self.card = seat, card


def read_turn(game: Game, seat: int, line: str) -> list[Entry]:
    """The entries that a line means; the game stays as it is. Raises InputError unless it means one thing."""
    if len(line) > MAX_LINE:
        raise InputError(f"a line has at most {MAX_LINE} characters")
    if not game.position.due:
        with suppress(InputError):
            return [Entry(seat, parse_move(seen_by(game.position, seat), line))]
    reader = _Reader(game, game.history[-1].seat if game.position.due else seat, line)
    reader.read(0, [], ())
    if len(reader.readings) > 1:
        first, second, *_ = reader.readings
        raise InputError(f"that could be '{first}' or '{second}': type the one that you mean")
    if not reader.readings:
        raise max(reader.faults, key=lambda fault: fault[0])[1]
    return next(iter(reader.readings.values()))


class _Reader:
    """Tries each way to cut the line into moves and cards, by entering them and taking them back."""

    def __init__(self, game: Game, seat: int, line: str) -> None:
        self.game, self.seat, self.words = game, seat, line.replace(",", " ").split() or [line]
        self.readings: dict[str, list[Entry]] = {}
        self.faults: list[tuple[tuple[int, int, int], InputError]] = []  # by how far they got
        self._tried: set[tuple[int, str, tuple[Card, ...]]] = set()

    def read(self, at: int, made: list[Entry], known: tuple[Card, ...]) -> None:
        """`known` has the cards that `end` has just turned for a second time. People name those too."""
        text = " ".join(str(entry.value) for entry in made)
        if (at, text, known) in self._tried or len(self.readings) > 1:
            return
        self._tried.add((at, text, known))
        if at == len(self.words):
            self.readings[text] = made
        for end in range(min(at + _MOST_WORDS, len(self.words)), at, -1):
            fresh: list[Entry] = []
            try:
                left = self._enter(" ".join(self.words[at:end]), fresh, known, bool(made))
            except InputError as error:
                understood = isinstance(error, IllegalMoveError | ClashError)
                self.faults.append(((end if understood else at, at, -end), error))
            else:
                self.read(end, made + fresh, left)
            finally:
                for _ in fresh:
                    take_back(self.game)

    def _enter(
        self, words: str, fresh: list[Entry], known: tuple[Card, ...], later: bool
    ) -> tuple[Card, ...]:
        position = seen_by(self.game.position, self.seat)
        passed = later and position.turn != self.seat
        if position.due or (known and (passed or _card_in(words) in known)):
            for card in read_known_cards(words) or [parse_card(words)]:
                known = self._name(card, fresh, known)
            return known
        if passed:
            raise InputError(f"the turn is over before {quoted(words)}: give each turn a line of its own")
        try:
            return self._play(parse_move(position, words), fresh)
        except IllegalMoveError as error:
            if (bare := _card_in(words)) and position.next_cards and END in position.legal_moves():
                return self._end_with(bare, position, fresh, error)
            if getattr(read_move(words), "onto", None):  # then they were two things, and one will say why
                raise InputError(error) from None
            raise

    def _play(self, move: Move, fresh: list[Entry]) -> tuple[Card, ...]:
        turned = seen_by(self.game.position, self.seat).next_cards if move == END else ()
        self._put(move, fresh)
        return tuple(card for card in turned if card)

    def _end_with(
        self, card: Card, position: Position, fresh: list[Entry], no: InputError
    ) -> tuple[Card, ...]:
        """A card that cannot move is the one that ended the turn."""
        try:
            return self._name(card, fresh, self._play(END, fresh))
        except ClashError as clash:
            if card in position.unseen(self.seat):
                raise
            raise ClashError(f"{no}; and {clash}", clash.seat, clash.card) from None

    def _name(self, card: Card, fresh: list[Entry], known: tuple[Card, ...]) -> tuple[Card, ...]:
        if card in known:
            return known[known.index(card) + 1 :]
        if known and not self.game.position.due:
            why = f"the stock shows the {known[0].pretty} next, not the {card.pretty}"
            raise ClashError(why, self.seat, known[0])
        try:
            self._put(card, fresh)
        except InputError as error:
            raise ClashError(error, self.seat, card) if self.game.position.due else error from None
        return known

    def _put(self, value: Card | Move, fresh: list[Entry]) -> None:
        put(self.game, entry := Entry(self.seat, value))
        fresh.append(entry)


def _card_in(words: str) -> Card | None:
    with suppress(InputError):
        return parse_card(words)
    return None
