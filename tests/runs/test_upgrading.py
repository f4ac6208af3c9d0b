"""A run that another version began goes on from its best plan, in the same file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from processes import differences

from saga.engine import FileError, Run, Watcher, evaluate, export_from, groups_of, learn, resume
from saga.engine.common.versions import described, module_version
from saga.engine.history.events import Operator
from saga.engine.runs.rerun import resimulate
from support.runs import rewrite

HERE = Path(__file__).parent


class Told(Watcher):
    message = ""

    def upgraded(self, message):
        self.message = message


def outdated(path, **fields):
    fields["engine_version"] = "earlier"
    rewrite(path, "setup", lambda rows: [[json.dumps(json.loads(rows[0][0]) | fields)]])
    return path


@pytest.mark.parametrize("kept", ["format_1", "format_2"])
def test_a_released_run_goes_on_from_its_best_plan_and_keeps_its_history(kept, tmp_path):
    old = Run(HERE / kept / "run.saga")
    path, told, so_far = shutil.copy(old.path, tmp_path), Told(), old.status.episodes
    run = resume(path, episodes=so_far + 200, watcher=told, traced=False)
    assert "best plan" in told.message
    for before, after in ((old.of_side(side), run.of_side(side)) for side in old.sides):
        count = len(before.events)
        assert after.status.episodes == so_far + 200
        assert after.status.moves > before.status.moves
        assert after.events[:count].tolist() == before.events.tolist()
        carried = np.flatnonzero(after.events["operator"][count:] == Operator.EDIT) + count
        best = before.best().rules
        assert [after.rule(row).says for row in carried] == [each.rule.says for each in best]
        assert after.events["before"][carried].tolist() == [each.version for each in best]
    resume(path, episodes=so_far + 300, watcher=(told := Told()), traced=False)
    assert not told.message


def test_only_what_follows_an_upgrade_can_be_played_again(tmp_path):
    run = learn("clp1", learner="saga", episodes=300, out=tmp_path / "a.saga", traced=False)
    lost = run.setup.parameters | {"dropped_since": 1}
    twin = shutil.copy(outdated(run.path, parameters=lost), tmp_path / "b.saga")
    run = resume(run.path, episodes=600, traced=False)
    resume(twin, episodes=450, traced=False)
    rewrite(twin, "checkpoints", lambda rows: [])
    assert differences(resume(twin, episodes=600, traced=False), run) == []
    assert resimulate(run, 0, 400).rules
    with pytest.raises(FileError, match="another version"):
        resimulate(run, 0, 299)


def test_an_upgrade_does_not_go_on_in_a_world_with_other_sensors(tmp_path):
    run = learn("clp1", learner="saga", episodes=50, out=tmp_path / "a.saga", traced=False)
    schema = json.loads(json.dumps(run.setup.schema).replace("dist_to_target", "height"))
    before = outdated(run.path, schema=schema).read_bytes()
    with pytest.raises(FileError, match="clp1 has changed"):
        resume(run.path, episodes=100)
    assert run.path.read_bytes() == before


def test_a_run_from_before_its_environment_had_names_still_plays_in_its_own():
    run = Run(HERE / "format_2" / "cart.saga")
    assert "(obs_2, 0, inf)" in export_from(run)
    assert evaluate(run, episodes=50).mean_payoff == 252.68  # as the version that made it gave
    assert "The counts come from playing" in " ".join(export_from(run, "english").split())
    assert groups_of(run).report(episodes=1).lines


def test_only_what_a_module_says_is_hashed():
    source = b'"""Doc."""\nfrom saga.engine.dice import coin\ndef f(x):\n    return x + 1\n'
    restyled = source.replace(b"Doc", b"More").replace(b"x + 1", b"(x+1)  # why")
    assert described(source) == described(restyled.replace(b"\n", b"\r\n"))
    assert described(source)[1:] == ["saga.engine.dice:coin"]
    for number in b"2", b"1.0", b"True":
        assert described(source) != described(source.replace(b"1", number))


def test_a_learner_is_hashed_with_what_it_imports_and_no_more():
    learner, core = "saga.engine.learners.hdcs", "saga.engine.play.matching"
    assert module_version(learner, core) == module_version(learner)
    assert module_version(learner, "saga.engine.experiments.statistics") != module_version(learner)
