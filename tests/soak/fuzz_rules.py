"""Coverage-guided fuzzing of all that reads a plan's text. It needs `pip install atheris`.

    python tests/soak/fuzz_rules.py -max_total_time=3600

It works in the current folder, and leaves what it finds in findings/.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["saga"]):
    from saga.engine import FileError, export_plan, make_world, read_plan
    from saga.engine.analysis.assist import completions, hover
    from saga.engine.analysis.pruning import pruned
    from saga.engine.analysis.review import review
    from saga.engine.export import translated
    from saga.engine.export.rules import STYLES
    from saga.engine.rules.loading import PlanFile, check_text
    from saga.engine.rules.loading.rewriting import restyled
    from saga.grammar import FormatError, format_text, highlight
    from saga.grammar.lexer import LINE_END

from findings import noting

from support.random_formulas import with_formulas
from support.random_games import random_plan
from support.worlds import Patrol

PATROL, BITS = Patrol(), make_world("mux-6")  # only a world of bits can be wired
EVERY_TYPE = """# A plan.
select first messages=3 bits=4
tag start = 1111
seen (depth, -3, 4.5)
look out: IF (depth, -inf, fuel - 1) AND NOT (bearing, 300, 90) (Internal, start) // why
  THEN (head, bearing + 180) (fire, TRUE) (0#01) [pinned, strength=12.5]
IF (weather, wet) ("tank type", MkI, MkIII) (radio, 1#0) THEN (signal, 01) [group="a b"] # end
IF (alarm, FALSE) (shells, 1, 2e0) THEN (dive, depth) (call, MkII) (start) [off]
"""
VOTING = EVERY_TYPE.replace("first", "bid resolve=total cycles=2 evolve=action:fire")
PLAIN = """select first
tag aiming
param low = 2 [0, 9]  # tuned
let gap = abs(depth - previous(depth)) / max(fuel, 1) + 7 * low
never fire IF shells < low OR depth is missing
aim: IF (alarm OR weather is not wet) AND 1 < gap <= 2 * low THEN dive = -gap AND state = aiming
IF state is aiming AND "tank type" in (MkI, MkIII) AND radio is 1#0 THEN fire [locked]
ELSE call = MkII
"""
WIRED = """select bid bits=10 cycles=3 interface=messages specificity=whole evolve="tag:1111"
IF (Internal, 111100####) NOT (a0, TRUE) THEN (0001######)
IF (Internal, 0001##1###) THEN (answer, FALSE) (0000000001)
"""
# Random bytes would seldom spell these.
WORDS = """IF THEN ELSE AND OR NOT is not in missing never let param tag state abs( min( max(
previous( <= >= != == inf 1e308 [0,1] [locked] [off] low gap depth bearing shells dive head"""


def played(plan):
    """Give what decides a plan's play."""
    rules = [(r.strength, r.off, r.actions, r.message) for r in plan.rules]
    return rules, plan.select, plan.settings, plan.lets, plan.params, len(plan.guards)


def read_as_a_file(text):
    text = text.removeprefix("\ufeff")
    translation = translated(text, "plan")
    return PlanFile("plan", translation.text if translation else text, Path(), translation)


def try_text(text):
    lines, world = text.split("\n"), BITS if "interface" in text else PATROL
    for line in lines:
        highlight(line)
    cursor = len(lines), len(lines[-1]) + 1
    completions(text, *cursor, world.schema)
    hover(text, *cursor, world.schema)
    if not any(word in text.lower() for word in ("table", "gym")):  # those would open files
        check_text(text)
    review(text, world)
    try:
        plan = read_as_a_file(text).check(world).plan
    except FileError:
        return
    try:
        tidy = format_text(text)
    except FormatError:
        pass
    else:
        assert format_text(tidy) == tidy
        assert not plan or played(read_plan(tidy, world)[0]) == played(plan)
    for style in STYLES if plan and not text.lstrip().startswith(("{", "label,")) else ():
        assert len(read_plan(restyled(text, world, style), world)[0].rules) == len(plan.rules)
    if plan:
        plan = replace(plan, world=None)
        export_plan(pruned(plan, world.schema), world.schema, "english")
        compile(export_plan(plan, world.schema, "python"), "policy", "exec")
        for format in ("rules", "json", "csv"):
            back = read_as_a_file(export_plan(plan, world.schema, format)).read(world)[0]
            assert played(back) == played(plan), format


def try_bytes(data):
    with noting(data, ".rules"):
        try_text(LINE_END.sub("\n", data.decode(errors="ignore").replace("\0", "")))


def main():
    corpus, texts = Path("corpus"), ["world collision-1 mud='2,6' critic=win\nIF THEN"]
    corpus.mkdir(exist_ok=True)
    for text, world in (EVERY_TYPE, PATROL), (VOTING, PATROL), (PLAIN, PATROL), (WIRED, BITS):
        plan, _ = read_plan(text, world)
        texts += [text, *(export_plan(plan, world.schema, format) for format in ("json", "csv"))]
    for rng in map(random.Random, range(8)):
        plan = with_formulas(rng, random_plan(rng, PATROL.schema, most_rules=3), PATROL.schema)
        texts += [export_plan(plan, PATROL.schema, style=style) for style in STYLES]
    Path("words").write_text("".join(f'" {word} "\n' for word in WORDS.split()))
    for number, text in enumerate(texts):
        (corpus / str(number)).write_text(text)
    atheris.Setup([*sys.argv, str(corpus), "-max_len=3000", "-dict=words"], try_bytes)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
