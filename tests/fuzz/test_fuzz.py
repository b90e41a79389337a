import pytest
from fuzzers import FUZZERS, attempt


@pytest.mark.parametrize("name", FUZZERS)
def test_damaged_input_is_accepted_or_cleanly_refused(name):
    assert {attempt(name, seed) for seed in range(300)} == {True, False}
