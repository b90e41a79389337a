"""A class with one method serves wherever an engine does."""

from extras import need

import dsai


class Idle:
    def choose(self, position):
        return position.plans()[-1][0]


class Mistyped:
    def choose(self, position):
        return position.legal_move()


def test_it_gives_hints():
    position = dsai.Game(13).position
    assert [option.move for option in dsai.hint(position, Idle).moves] == [dsai.Move("end")]


def test_it_is_a_bot_in_openspiel():
    need("pyspiel")
    from dsai.interop.openspiel import EngineBot, state_of

    assert EngineBot(Idle()).step(state_of(dsai.Game(13).position)) == dsai.Move("end")


def test_the_results_say_why_it_forfeited():
    text = str(dsai.run_match(Mistyped, "greedy", pairs=1, seed=1))
    assert "it raised AttributeError" in text
    assert "return position.legal_move()" in text
