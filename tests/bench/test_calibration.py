from xml.etree import ElementTree

import pytest

from dsai.bench.calibration import BANDS, bands, plot, study
from dsai.errors import InputError


def tally(decisions, stated, result):
    return [
        [decisions, decisions * stated, decisions * result] if n == 7 else [0, 0, 0] for n in range(BANDS)
    ]


def test_more_decisions_in_a_game_do_not_narrow_the_interval():
    results = [1] * 75 + [0] * 25
    for decisions in (1, 50):
        (band,) = bands([tally(decisions, 0.7, result) for result in results])
        assert (band.stated, band.real, band.interval) == pytest.approx((0.7, 0.75, 0.0853), abs=1e-4)
        assert band.holds


def test_a_band_that_is_off_does_not_hold():
    (band,) = bands([tally(1, 0.7, result) for result in [1, 0] * 50])
    assert not band.holds


def test_the_study_resumes_and_draws(tmp_path):
    log = tmp_path / "log"
    first = study(1, "standard", 50, 1, log)
    log.write_text(log.read_text() + "[[3, 0.")
    both = study(2, "standard", 50, 1, log)
    assert both[:1] == first and both == study(2, "standard", 50, 1, tmp_path / "fresh")
    found = list(bands(both))
    assert len(ElementTree.fromstring(plot(found, "two games")).findall("{*}circle")) == len(found) > 0
    with pytest.raises(InputError, match="not made with these settings"):
        study(2, "standard", 60, 1, log)
