"""The manual's other pictures. SAGA_PICTURES=docs/images takes them again."""

import pytest
from PySide6.QtWidgets import QApplication

from saga.engine import learn, read_plan
from saga.resources import examples
from saga_gui.views.frame.style import use_theme
from saga_gui.views.panels.eras import ErasPanel
from saga_gui.views.panels.groups import GroupsPanel
from tests.gui.test_tutorial import PICTURES, picture

pytestmark = pytest.mark.skipif(not PICTURES, reason="SAGA_PICTURES names no folder")


@pytest.fixture
def folder(user, tmp_path):
    QApplication.setStyle("Fusion")
    use_theme("Light")
    (tmp_path / "tanks").mkdir()
    return tmp_path / "tanks"


def test_the_eras_of_a_duel(user, folder):
    run = learn("tanks-duel", seed=3, out=folder / "duel.saga")
    matrix = user.start(run.path, asking=True).look_at(ErasPanel).matrix
    picture(user, "eras")
    assert matrix.rowCount() > 2


def test_the_groups_of_a_seeded_run(user, folder):
    seed = examples()["clp1-half-right"]
    run = learn("clp1", seeds=[read_plan(seed)[0]], out=folder / "tank.saga")
    panel = user.start(run.path, asking=True).look_at(GroupsPanel)
    picture(user, "groups")
    assert panel.by.currentText() == "[group=]"
