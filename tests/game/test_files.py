import os

import pytest

import dsai
from dsai.engines.weights import Weights
from dsai.errors import InputError
from dsai.files import data_folder, owning, read_text, user_path, write_atomically

TEXT = "waste Zoë\nstock 18\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "p").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "p", 1000, "position") == TEXT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x" * 1001, "larger than 1 kB"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (None, "no such file"),
    ],
    ids=["large", "picture", "missing"],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "p").write_bytes(content)
    with pytest.raises(InputError, match=f"cannot read the position .*p': .*{cause}"):
        read_text(tmp_path / "p", 1000, "position")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text", ['{"players": ["簇患玖渤簇患玖渤"]}', "columns ?? 9♦ / ??x2 6♠ / ??x3 J♥ / - / -"]
)
def test_text_that_looks_like_noise_is_still_read(tmp_path, text, encoding):
    (tmp_path / "p").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "p", 1000, "position") == text


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "new" / "game.json"
    write_atomically(path, "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="no space left"):
        write_atomically(path, "new")
    assert [(file, file.read_text()) for file in path.parent.iterdir()] == [(path, "old")]


def test_a_draft_that_a_kill_left_goes_at_the_next_write(tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(os, "replace", lambda *_: None)
        killed.setattr("pathlib.Path.unlink", lambda *_, **__: None)
        write_atomically(tmp_path / "a", "lost")
        write_atomically(tmp_path / "b", "still being written")
    write_atomically(tmp_path / "a", "new")
    assert sorted(file.read_text() for file in tmp_path.iterdir()) == ["new", "still being written"]


def test_a_file_has_one_owner_at_a_time(tmp_path):
    refused = pytest.raises(InputError, match="another dsai is writing it")
    with owning(tmp_path / "a"), owning(tmp_path / "b"), refused, owning(tmp_path / "a"):
        pass
    with owning(tmp_path / "a"):
        pass
    assert not list(tmp_path.iterdir())


def test_only_its_owner_writes_an_owned_file(tmp_path, monkeypatch):
    with owning(path := tmp_path / "review.html"):
        write_atomically(path, "the owner's")
        monkeypatch.setattr("dsai.files._owned", set())  # as another process has it
        monkeypatch.setattr("dsai.files._PATIENCE", 0)
        with pytest.raises(InputError, match="another dsai is writing it"):
            write_atomically(path, "a rival's")
    assert path.read_text() == "the owner's"


def test_the_data_folder_can_be_chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("DSAI_DATA", str(tmp_path))
    assert data_folder() == tmp_path
    monkeypatch.delenv("DSAI_DATA")
    assert data_folder().name == "dsai"


@pytest.mark.parametrize("name", ["a\0b"] + ["a\ud800b"] * (os.name != "nt"))  # Windows allows half a pair
@pytest.mark.parametrize(
    "use",
    [
        lambda name: list(dsai.read_records(name)),
        lambda name: write_atomically(name, "text"),
        lambda name: dsai.run_match("greedy", "book", pairs=1, out=name),
        dsai.run_tournament,
        Weights,
    ],
    ids=["read", "write", "folder", "event file", "weights"],
)
def test_a_name_that_no_file_can_have_is_refused(name, use):
    with pytest.raises(InputError, match="no file's name can have"):
        use(name)


def test_a_tilde_that_is_nobodys_home_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dsai.run_match("greedy", "book", pairs=1, out="~results")
    assert len(list(dsai.read_records("~results/games.jsonl"))) == 2
    assert user_path(user_path("./~")) == tmp_path / "~"
