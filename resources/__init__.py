"""Files that ship with the program."""

import re
from importlib.resources import files
from importlib.resources.abc import Traversable

EXAMPLE_WORLDS = ("tram", "greenhouse", "patrol", "nim")


def example_files() -> dict[str, Traversable]:
    """Give the example plans and tables, by their names without the suffix."""
    paths = files(__name__).joinpath("examples").iterdir()
    by_name = {path.name.rpartition(".")[0]: path for path in paths}
    return {name: by_name[name] for name in sorted(by_name) if name}


def examples() -> dict[str, str]:
    """Give the text of each example rule file."""
    shipped = example_files().items()
    return {name: path.read_text("utf-8") for name, path in shipped if path.name.endswith(".rules")}


def first_sentence(plan: str) -> str:
    """Give the sentence with which an example's comments introduce it."""
    comment = " ".join(re.findall(r"^# (.*)", plan, re.MULTILINE))
    return re.split(r"(?<=\.) ", comment)[0]


def example_world(name: str) -> tuple[str, str]:
    """Give the source of one of the EXAMPLE_WORLDS, and the text of its seed."""
    folder = files(__name__).joinpath("worlds")
    source, seed = (folder.joinpath(f"{name}.{kind}") for kind in ("py", "rules"))
    return source.read_text(encoding="utf-8"), seed.read_text(encoding="utf-8")
