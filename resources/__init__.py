"""Files that ship with the program."""

from importlib.resources import files

EXAMPLE_WORLDS = ("tram", "greenhouse", "patrol", "nim")


def examples() -> dict[str, str]:
    """Give the text of each example rule file, by its name without `.rules`."""
    paths = {path.name: path for path in files(__name__).joinpath("examples").iterdir()}
    return {
        name.removesuffix(".rules"): paths[name].read_text(encoding="utf-8")
        for name in sorted(paths, key=lambda name: name.removesuffix(".rules"))
        if name.endswith(".rules")
    }


def example_world(name: str) -> tuple[str, str]:
    """Give the source of one of the EXAMPLE_WORLDS, and the text of its seed."""
    folder = files(__name__).joinpath("worlds")
    source, seed = (folder.joinpath(f"{name}.{kind}") for kind in ("py", "rules"))
    return source.read_text(encoding="utf-8"), seed.read_text(encoding="utf-8")
