from pathlib import Path

from saga.resources import examples


def test_an_example_is_listed_and_copied_but_replaces_nothing(saga):
    lines = [line.split(None, 1) for line in saga("examples").out.splitlines()]
    assert ["clp1-winner", "Wins every game of clp1."] in lines
    assert saga("examples ttp1-subsuming").code == saga("examples ferry.csv").code == 0
    assert Path("ttp1-subsuming.rules").read_text("utf-8") == examples()["ttp1-subsuming"]
    Path("ferry.csv").write_text("mine")
    assert (saga("examples ferry").code, Path("ferry.csv").read_text()) == (2, "mine")
    assert 'Did you mean "ttp1"' in saga("examples tpp1").err
