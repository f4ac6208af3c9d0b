import csv

import pytest


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Write a CSV file in a new current folder, and give its world's name."""
    monkeypatch.chdir(tmp_path)

    def write(header, rows, name="t.csv"):
        with (tmp_path / name).open("w", newline="") as file:
            names = header.split() if isinstance(header, str) else header
            csv.writer(file).writerows([names, *rows])
        return f"table:{name}"

    return write
