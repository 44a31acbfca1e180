import pytest

from life3d.engine import LifeError, Rule
from life3d.engine.lab import soup_series
from life3d.engine.lab import survey as surveys
from life3d.engine.lab.survey import survey
from life3d.engine.lab.tallies import Tally

RULE = Rule.parse("5766")


@pytest.fixture(autouse=True)
def small_portions(monkeypatch):
    monkeypatch.setattr(soup_series, "_PORTION_SOUPS", 100)


def test_a_search_that_is_cut_anywhere_resumes_and_repeats_little(tmp_path, monkeypatch):
    path, whole = tmp_path / "a.jsonl", survey(RULE, 450)
    assert survey(RULE, 450, tally=Tally(path)) == whole
    text, run, portion_job = path.read_bytes(), [], surveys.portion_job
    monkeypatch.setattr(surveys, "portion_job", lambda *args: run.append(args[-1]) or portion_job(*args))
    for cut, due in (
        (len(text), []),
        (len(text) - 1, []),
        (len(text) - 9, [4]),
        (text.index(b"\n") + 30, [0, 1, 2, 3, 4]),
    ):
        path.write_bytes(text[:cut])
        run.clear()
        assert (survey(RULE, 450, tally=Tally(path)), run) == (whole, due)
        assert Tally(path).surveys() == [whole]
    path.write_bytes(text[:-1])
    assert survey(RULE, 700, tally=Tally(path)) == survey(RULE, 700) == Tally(path).surveys()[0]


def test_soups_that_two_tallies_have_are_counted_once(tmp_path):
    for name, soups, seed in (("a", 250, 0), ("b", 320, 0), ("b", 50, 1), ("c", 120, 1)):
        survey(RULE, soups, seed=seed, tally=Tally(tmp_path / name))
    for order in ("abcab", "cba"):
        for name in order:
            Tally(tmp_path / order).merge(Tally(tmp_path / name))
        assert Tally(tmp_path / order).surveys() == [survey(RULE, 320), survey(RULE, 120, seed=1)]


def test_a_gun_is_stored_whole(tmp_path):
    found = survey(Rule.parse("B5,8,10/S8"), 80, 8, seed=1, symmetry="D4h-corner", tally=Tally(tmp_path / "a"))
    ((gun,), (read,)) = found.guns, Tally(tmp_path / "a").surveys()[0].guns
    assert (read.phases, read.emits, read.description) == (gun.phases, gun.emits, "period-7 gun")


def test_other_files_are_refused_and_left_alone(tmp_path):
    survey(RULE, 200, tally=Tally(path := tmp_path / "a"))
    text = path.read_bytes()
    for content, size, message in (
        (text, 5, "its size is 6, not 5"),
        (b"My notes", 6, "is no tally"),
        (b"[1]\n", 6, "is no tally"),
        (text.replace(b'"density":0.3', b'"density":NaN', 1), 6, "is no tally"),
        (text.replace(b'tally":1', b'tally":2'), 6, "newer format"),
        (text.replace(b'"soups":100', b'"soups":-1', 1), 6, "is damaged"),
    ):
        path.write_bytes(content)
        with pytest.raises(LifeError, match=message):
            survey(RULE, 300, size, tally=Tally(path))
        assert path.read_bytes() == content
