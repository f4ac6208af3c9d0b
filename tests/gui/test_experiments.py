"""The Experiments page. A sweep starts processes, which takes seconds, so there are few of them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import pytest

from saga.engine.experiments import Results, load_settings, sweep
from saga.engine.experiments.comparing import number_text
from saga.engine.experiments.knapsack import petersen, solve
from saga_gui.models.compare.experiment_form import listed, values_in
from saga_gui.views.experiments.knapsack import ANOTHER
from saga_gui.views.panels.experiments import ExperimentsPanel
from saga_gui.views.panels.plan import PlanPanel
from support.experiments import Counter, write_coin


def on_the_page(user, seeds=None, length="300"):
    user.start()
    if seeds:
        user.choose(user.bar.learner, "saga")
        user.fill(user.bar.length, length)
    page = user.look_at(ExperimentsPanel)
    if seeds:
        user.fill(page.setup.repeats.fields["repeats"].input, str(seeds))
    user.wait_until_idle()
    return page.setup, page.results, page.results.cells


def vary(user, setup, title, values):
    setup.add.showPopup()
    view = setup.add.view()
    view.setCurrentIndex(setup.add.model().index(setup.add.findText(title), 0))
    user.qtbot.keyClick(view, "\r")
    user.wait(lambda: title in setup.rows)
    user.fill(setup.rows[title].values, values)
    user.wait_until_idle()


def open_folder(user, results, folder):
    user.will_name(folder)
    results.earlier.showPopup()
    view = results.earlier.view()
    view.setCurrentIndex(results.earlier.model().index(results.earlier.count() - 1, 0))
    user.qtbot.keyClick(view, "\r")
    user.wait_until_idle()


def swept_here(world, folder, **settings):
    with ThreadPoolExecutor(1) as executor:
        return sweep(world, out=folder, executor=executor, jobs=1, learner="saga", **settings)


def test_values_are_cut_at_commas_outside_quotes():
    values = ["0.1", "2,6 3,10", "", 'a "b".rules']
    assert values_in(listed(*values)) == values
    assert values_in(" 1,2 ,  3, ") == ["1", "2", "3"]


def test_it_counts_the_runs_and_checks_the_values_before_any_start(user):
    setup, _, _ = on_the_page(user)
    assert (
        setup.counts["seed"]
        .text()
        .startswith("40 runs of saga-plus: 2 settings on 20 random seeds.")
    )
    assert " runs of saga-plus: " in setup.counts["operators"].text()
    assert user.window.run_bar.isVisible()

    vary(user, setup, "parameter max_rules", "5, 10, 20")
    vary(user, setup, "seed plan", "none, seed")
    assert (
        setup.counts["sweep"]
        .text()
        .startswith("120 runs of saga-plus: 6 settings on 20 random seeds.")
    )
    assert setup.counts["tuning"].text().endswith("searching max_rules.")

    user.fill(setup.rows["parameter max_rules"].values, "5, <b>many")
    user.wait_until_idle()
    assert "max_rules must be a whole number" in setup.counts["sweep"].text()
    assert not setup.starts["sweep"].isEnabled()
    user.click(setup.rows["parameter max_rules"].remove)
    user.wait_until_idle()
    assert setup.counts["sweep"].text().startswith("40 runs")
    assert not user.bench.project.experiments_folder.exists()

    user.menu("File", "New rule file")
    user.look_at(ExperimentsPanel)
    user.wait_until_idle()
    assert "Write some" in setup.counts["seed"].text()


def test_one_click_asks_whether_the_seed_helped_and_a_cell_opens_as_its_run(user):
    setup, results, cells = on_the_page(user, seeds=10)
    user.click(setup.starts["seed"])
    assert not setup.starts["operators"].isEnabled()
    user.wait_until_idle()
    stored = Results(user.bench.experiments.folder)
    assert results.state.text() == "20 runs, on random seeds 1 to 10."
    assert '"your seed" is really better than "no seed" in' in cells.findings.toPlainText()

    user.choose(cells.figure, "on-line payoff")
    medians = [number_text(median(cell.values("online_payoff"))) for cell in stored.cells]
    assert [text.split(" (")[0] for text in user.cells(cells.table, "Median (95%)")] == medians
    assert [(c.name, c.band is not None) for c in cells.plot.chart.curves] == [
        ("no seed", True),
        ("your seed", True),
    ]

    rule = user.bench.document.checked.plan.rules[0].label
    user.choose(cells.curve, f"Strength of {rule}")
    user.click_named(cells.runs, "Random seed", "4")
    user.wait_until_idle()
    *single, _, chosen = cells.plot.chart.curves
    assert (len(single), chosen.name) == (10, "random seed 4")

    user.click(cells.open)
    user.wait_until_idle()
    assert user.window.panel(PlanPanel).isVisible()
    assert user.run.setup.seed == 4
    assert user.run.online_payoff == pytest.approx(stored.cells[1].column("online_payoff")[3])


def test_stop_keeps_what_has_ended(user):
    setup, results, cells = on_the_page(user, seeds=5000, length="10000")
    user.click(setup.starts["sweep"])
    user.wait(lambda: sum(results.found.succeeded))
    assert "of 5,000 runs" in results.state.text()
    user.click(results.stop)
    user.wait_until_idle()
    done = Results(user.bench.experiments.folder).done()
    assert results.state.text().startswith(f"Stopped after {done:,} of 5,000 runs")
    assert user.cells(cells.table, "Runs") == [f"{done:,}"]
    assert (results.resume.isVisible(), user.complaint) == (True, "")


def test_an_earlier_sweep_opens_and_resumes_to_the_same_results(user):
    settings = {"vary": {"p_na": [0.1, 0.5]}, "repeats": 6, "episodes": 200, "eval_episodes": 50}
    whole = swept_here("clp1", user.folder / "whole", **settings)
    part = swept_here("clp1", user.folder / "part", watcher=Counter(stop_at=2), **settings)
    _, results, _ = on_the_page(user)
    open_folder(user, results, user.folder)
    assert results.state.text() == "This holds no results."
    open_folder(user, results, part.folder)
    assert results.state.text().startswith("Stopped after")
    user.click(results.resume)
    user.wait_until_idle()
    assert results.state.text() == "12 runs, on random seeds 1 to 6."
    assert (results.resume.isVisible(), results.more.isVisible()) == (False, True)
    for ours, theirs in zip(part.cells, whole.cells, strict=True):
        assert ours.column("frozen_payoff").tolist() == theirs.column("frozen_payoff").tolist()


def test_failed_runs_show_their_cause_and_a_folder_runs_no_code_unasked(user):
    coin = write_coin(user.folder)
    faults = {"fault": ["none", "raise"]}
    stored = swept_here(coin, user.folder / "coins", vary=faults, repeats=2, episodes=20)
    _, results, cells = on_the_page(user)
    open_folder(user, results, stored.folder)
    assert results.failure.text().startswith(
        "2 runs failed. The first was fault=raise on random seed 1"
    )
    assert user.cells(cells.table, "Failed") == ["0", "2"]
    assert all("<script>bent</script>" in t for t in user.cells(cells.runs, "Frozen payoff"))
    for button in (results.resume, cells.open):
        user.click(button)
        assert "not trusted" in user.complaint
        assert (user.bench.runner.busy, user.bench.experiments.runner.busy) == (False, False)


def test_a_tuning_is_confirmed_and_its_settings_are_taken(user):
    setup, results, _ = on_the_page(user, seeds=3, length="200")
    vary(user, setup, "parameter p_na", "0.11, 0.77")
    user.fill(setup.tuning.fields["evaluations"].input, "20")
    user.wait_until_idle()
    assert setup.counts["tuning"].text() == "46 runs of saga, searching p_na."
    user.click(setup.starts["tuning"])
    user.wait_until_idle()
    assert [cell.name for cell in results.found.cells] == ["as given", "tuned"]
    user.click(results.use)
    tuned = load_settings(Path(user.bench.experiments.folder, "settings.toml"))["parameters"][
        "p_na"
    ]
    assert user.bench.launch.parameters()["p_na"] == tuned
    assert tuned in (0.11, 0.77)


def on_the_knapsack_tab(user):
    _, results, cells = on_the_page(user)
    page = user.window.panel(ExperimentsPanel)
    user.click(page.subjects.tabBar(), page.subjects.tabBar().tabRect(1).center())
    user.wait_until_idle()
    return page.knapsack, results, cells


def test_settings_of_the_knapsack_ea_are_compared_and_each_run_shows_its_packing(user):
    setup, results, cells = on_the_knapsack_tab(user)
    user.fill(setup.repeats.fields["problems"].input, "5")
    vary(user, setup, "parameter mate", "random, lek")
    assert (
        setup.counts["knapsack"]
        .text()
        .startswith("40 runs of the knapsack EA: 2 settings on 20 random seeds.")
    )
    user.click(setup.starts["knapsack"])
    user.wait_until_idle()
    assert results.title.text() == "Knapsack problem 5, whose optimum is 16,537"
    assert '"mate=lek" is really better than "mate=random" in' in cells.findings.toPlainText()
    assert (cells.plot.chart.x_label, cells.open.isVisible()) == ("Evaluation", False)
    trial = solve(petersen()[4], seed=3, mate="lek")
    assert user.cells(cells.runs, "Best so far")[2] == number_text(trial.best)
    user.click_named(cells.runs, "Random seed", "3")
    items = " ".join(str(item + 1) for item in trial.items)
    assert cells.packed.toPlainText() == f"Random seed 3 packed items: {items}"


def test_a_knapsack_file_is_checked_again_once_mended_and_stopped_trials_resume(user):
    setup, results, cells = on_the_knapsack_tab(user)
    (file := user.folder / "mine.txt").write_text("3 1 0\n4 5 six\n2 2 3\n5\n")
    user.will_name(file)
    setup.source.showPopup()
    view = setup.source.view()
    view.setCurrentIndex(setup.source.model().index(setup.source.findText(ANOTHER), 0))
    user.qtbot.keyClick(view, "\r")
    user.wait(lambda: 'mine.txt:2: error: "six"' in setup.counts["knapsack"].text())
    assert not setup.starts["knapsack"].isEnabled()

    file.write_text("3 1 0\n4 5 6\n2 2 3\n5\n")
    user.choose(setup.source, "mine.txt")
    user.wait_until_idle()
    user.click(setup.starts["knapsack"])
    user.click(results.stop)
    user.wait_until_idle()
    user.click(results.resume)
    user.wait_until_idle()
    assert results.state.text() == "20 runs, on random seeds 1 to 20."
    assert (results.resume.isVisible(), cells.packed.toPlainText()[-3:]) == (False, "2 3")


def test_stop_ends_a_world_that_hangs_and_keeps_the_other_runs(user):
    faults = {"vary": {"fault": ["none", "lock"]}, "watcher": Counter(stop_at=0)}
    one_each = {"repeats": 1, "episodes": 20}  # more runs that hang could hold every worker
    stored = swept_here(write_coin(user.folder), user.folder / "coins", **one_each, **faults)
    _, results, cells = on_the_page(user)
    open_folder(user, results, stored.folder)
    user.click(results.resume)
    user.decide("consent", "Trust it")
    user.click(results.resume)
    user.wait(lambda: sum(results.found.succeeded))
    user.click(results.stop)
    user.wait_until_idle()
    assert results.state.text().startswith("Stopped after")
    assert (user.cells(cells.table, "Runs")[1], results.report.isVisible()) == ("0", True)
    assert "Stopped after 0" not in (stored.folder / "report.html").read_text("utf-8")
