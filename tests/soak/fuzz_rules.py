"""Coverage-guided fuzzing of all that reads a plan's text. It needs `pip install atheris`.

    python tests/soak/fuzz_rules.py -max_total_time=3600

It works in the current folder, and leaves what it finds in findings/.
"""

import sys
from dataclasses import replace
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["saga"]):
    from saga.engine import FileError, export_plan, make_world, read_plan
    from saga.engine.analysis.assist import completions, hover
    from saga.engine.analysis.review import review
    from saga.engine.export import translated
    from saga.engine.rules.loading import PlanFile, check_text
    from saga.grammar import FormatError, format_text, highlight
    from saga.grammar.lexer import LINE_END

from findings import noting

from support.worlds import Patrol

WORLD = Patrol()
EVERY_TYPE = """# A plan.
select first messages=3 bits=4
tag start = 1111
seen (depth, -3, 4.5)
look out: IF (depth, -inf, fuel - 1) AND NOT (bearing, 300, 90) (Internal, start) // why
  THEN (head, bearing + 180) (fire, TRUE) (0#01) [pinned, strength=12.5]
IF (weather, wet) ("tank type", MkI, MkIII) (radio, 1#0) THEN (signal, 01) [group="a b"] # end
IF (alarm, FALSE) (shells, 1, 2e0) THEN (dive, depth) (call, MkII) (start) [off]
"""


def played(plan):
    """Give what decides a plan's play."""
    return [(r.strength, r.off, r.actions, r.label) for r in plan.rules], plan.select, plan.bits


def read_as_a_file(text):
    text = text.removeprefix("\ufeff")
    translation = translated(text, "plan")
    return PlanFile("plan", translation.text if translation else text, Path(), translation)


def try_text(text):
    lines = text.split("\n")
    for line in lines:
        highlight(line)
    cursor = len(lines), len(lines[-1]) + 1
    completions(text, *cursor, WORLD.schema)
    hover(text, *cursor, WORLD.schema)
    if not any(word in text.lower() for word in ("table", "gym")):  # those would open files
        check_text(text)
    review(text, WORLD)
    try:
        plan = read_as_a_file(text).check(WORLD).plan
    except FileError:
        return
    try:
        tidy = format_text(text)
    except FormatError:
        pass
    else:
        assert format_text(tidy) == tidy
        assert not plan or played(read_plan(tidy, WORLD)[0]) == played(plan)
    if plan:
        plan = replace(plan, world=None)
        export_plan(plan, WORLD.schema, "english")
        compile(export_plan(plan, WORLD.schema, "python"), "policy", "exec")
        for format in ("rules", "json", "csv"):
            back = read_as_a_file(export_plan(plan, WORLD.schema, format)).read(WORLD)[0]
            assert played(back) == played(plan), format


def try_bytes(data):
    with noting(data, ".rules"):
        try_text(LINE_END.sub("\n", data.decode(errors="ignore").replace("\0", "")))


def main():
    corpus, (plan, _) = Path("corpus"), read_plan(EVERY_TYPE, WORLD)
    corpus.mkdir(exist_ok=True)
    texts = [export_plan(plan, WORLD.schema, format) for format in ("json", "csv")]
    texts += [EVERY_TYPE, f"world {make_world('collision-1').name} mud='2,6' critic=win\nIF THEN"]
    for number, text in enumerate(texts):
        (corpus / str(number)).write_text(text)
    atheris.Setup([*sys.argv, str(corpus), "-max_len=3000"], try_bytes)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
