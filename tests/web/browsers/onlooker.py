"""Someone at a real table who taps a game into a phone. A referee with a deal stands for the cards."""

from time import monotonic

from dsai.engines.spec import create_engine
from dsai.game.referee import Game

_FINGER_SECONDS = 0.35  # two taps at one place are further apart than this, unless they are a double tap


class Onlooker:
    def __init__(self, visitor, game):
        self.visitor, self.page, self.game = visitor, visitor.page, game
        self.taps, self.was_corrected = 0, False
        self._last_tap = (0, 0, 0)
        self._slip = None  # the seat, the card that was tapped, and the card that it was

    def begin(self, rule_set):
        self.visitor.press("New game")
        self.visitor.press("Follow a real game")
        self.page.locator("dialog[open] select").first.select_option(label=rule_set)
        self.visitor.press("Enter the first cards")
        start = self.game.start
        for deck in range(1, start.rules.decks + 1):
            for number, column in enumerate(start.layout(deck).columns, 1):
                self.visitor.sees("dialog [role=status]", f"column {number}")
                self._pick(column.cards[-1])
        self.visitor.sees("#about", "real cards")
        self.taps = 0

    def follow(self, moves=10_000, slip=False):
        """Greedy plays every seat. With `slip`, one card is mis-tapped as one that is turned later."""
        steps = self._course(moves)
        wrong = _harmless_slip(steps) if slip else {}
        for index, step in enumerate(steps):
            self.game.play(step.move, step.seat, step.time)
            self._move(step)
            for card in step.turned:
                self.visitor.count("#overlay:not([hidden]) .palette", 1)
                if (index, card) in wrong:
                    self._slip = (self._deck(step.seat), wrong[index, card], card)
                    self._reveal(wrong[index, card])
                elif self._slip and self._slip[:2] == (self._deck(step.seat), card):
                    self._correct(card, self._slip[2])
                else:
                    self._reveal(card)
            self.visitor.count("#log li", index + 1)

    def _course(self, moves):
        game, greedy = Game(self.game.deal, self.game.rules), create_engine("greedy")
        while not game.is_over and len(game.history) < moves:
            racing, seat = game.rules.mode == "race", len(game.history) % 2 + 1
            position = game.position.asking(seat) if racing else game.position
            game.play(greedy.choose(position), position.turn)
        return game.history

    def _deck(self, seat):
        return min(seat, self.game.rules.decks)

    def _move(self, step):
        deck, move = self._deck(step.seat), step.move
        if not move.card:
            return self._tap(*self.visitor.point(f"stock-{deck}"))
        self._tap(*self.visitor.point(f"{deck}-{move.card}"))
        self.page.locator(f'.picked, #log [data-index="{len(self.game.history) - 1}"]').first.wait_for(
            state="attached"
        )
        if self.page.locator(".picked").count():
            self._tap(*self.visitor.point("pile-0" if move.goes_up else f"column-{deck}-{move.column}"))

    def _reveal(self, card):
        with self.page.expect_response("**/reveal"):
            self._pick(card)
        self.visitor.count(f'#overlay:not([hidden]) [data-card="{card}"]:not(.other)', 0)

    def _correct(self, card, earlier):
        self._pick(card)
        self.visitor.sees("dialog[open]", f"The {card.pretty} was seen already")
        self.visitor.sees("dialog[open]", "ago")
        self.visitor.press("Correct that entry")
        self.visitor.sees("dialog[open]", "Which card was it?")
        with self.page.expect_response("**/reveal"):
            self._pick(earlier)
        self._slip, self.was_corrected = None, True

    def _pick(self, card):
        box = self.page.locator(f'[data-card="{card}"]:visible:enabled').last.bounding_box()
        self._tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def _tap(self, x, y):
        last_x, last_y, when = self._last_tap
        if abs(x - last_x) < 30 and abs(y - last_y) < 30:
            self.page.wait_for_timeout(max(0, 1000 * (when + _FINGER_SECONDS - monotonic())))
        self.page.touchscreen.tap(x, y)
        self._last_tap = (x, y, monotonic())
        self.taps += 1


def _harmless_slip(steps):
    """A card from the stock and a later one to mistake it for, far apart, and with no other effect."""
    drawn = [(n, step, card) for n, step in enumerate(steps) if not step.move.card for card in step.turned]
    pairs = [
        (later - index, index, card, other)
        for index, step, card in drawn
        for later, same, other in drawn
        if later > index and (same.seat == step.seat or step.position.rules.decks == 1)
        if all(_is_idle(each, steps[index : later + 1]) for each in (card, other))
    ]
    _, index, card, other = max(pairs)
    return {(index, card): other}


def _is_idle(card, steps):
    """It is not played, and it forces neither a move nor a change of turn."""
    first = steps[0]
    matters = first.position.rules.turned == "plays" or first.position.rules.decks == 1
    fits = matters and any(step.position.fits(card, first.seat) for step in steps)
    return card.rank > 1 and not fits and all(step.move.card != card for step in steps)
