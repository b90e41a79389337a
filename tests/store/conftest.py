from itertools import count

import pytest
from devices import Device

from dsai.store import Store
from dsai.store.disk import SqliteRows
from dsai.store.rows import MemoryRows


@pytest.fixture(params=["disk", "site"])
def new_rows(request, tmp_path):
    files = (tmp_path / f"{number}.sqlite" for number in count())
    return lambda: SqliteRows(next(files)) if request.param == "disk" else MemoryRows()


@pytest.fixture
def home(new_rows):
    return Device(Store(new_rows()))


@pytest.fixture
def away(new_rows):
    return Device(Store(new_rows()))


@pytest.fixture(autouse=True)
def quick_judge(monkeypatch):
    monkeypatch.setattr("dsai.coach.judge.JUDGE_NODES", 200)
