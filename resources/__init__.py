"""Files that ship with the program."""

from importlib.resources import files


def examples() -> dict[str, str]:
    """Give the text of each example rule file, by its name without `.rules`."""
    paths = {path.name: path for path in files(__name__).joinpath("examples").iterdir()}
    return {
        name.removesuffix(".rules"): paths[name].read_text(encoding="utf-8")
        for name in sorted(paths)
        if name.endswith(".rules")
    }
