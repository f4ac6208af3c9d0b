"""The run at a glance: its best plan's score, what changed, and whether to go on."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from saga.engine.analysis.accuracy import baseline_text
from saga.engine.analysis.operators import exploit
from saga.engine.analysis.story import changes_text, outlook_text
from saga.engine.common.numbers import estimate_text, percent_text
from saga_gui.models.changes import Change
from saga_gui.models.evolve.progress import gain_text
from saga_gui.models.project.scores import Standing
from saga_gui.models.wording import setup_text
from saga_gui.views import theme
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, label, note, primary, row, set_ink, tooltip

LINES = 3  # of text, for which it has room


class HeadlinePanel(Panel):
    name, areas, menu = "Headline", ("headline",), ""
    follows = Change.HISTORY | Change.SCORES | Change.ANSWER | Change.ACTIVITY

    def build(self) -> QWidget:
        scores, commands = self.bench.scores, self.commands
        commands.add(
            "Run",
            "Score in today's world",
            scores.renew,
            when=lambda: (
                (run := self.browser.run) and scores.is_old(run) and not scores.renewal(run)
            ),
        ).setStatusTip(
            "The world has changed since the run. Play its best plan and its seed again."
        )
        self.figure, self.caption, self.story = label(), note(), label(wrap=True)
        self.figure.setFont(theme.scaled_font(2.1, bold=True))
        self.caption.setWordWrap(False)
        self.story.setMinimumSize(1, 1)
        self.renew = primary(commands.button("Score in today's world"))
        self.debug = commands.link("Worst episode", "Worst episode")
        self.compare = commands.link("Against the seed", "Compare with the seed")
        score = column(self.figure, self.caption)
        score.setSpacing(0)
        layout = row(score, self.story, self.renew, column(self.debug, self.compare), grow=1)
        layout.setSpacing(16)
        box = boxed(layout)
        layout.setContentsMargins(12, 2, 8, 2)
        return box

    def sizeHint(self) -> QSize:
        return QSize(400, LINES * self.fontMetrics().lineSpacing() + 20)

    def is_offered(self) -> bool:
        return self.browser.run is not None

    def draw(self, changed: Change) -> bool:
        bench, run = self.bench, self.browser.run
        if run is None:
            return False
        gain = gain_text(bench, run)
        standing, is_live = bench.scores.of_run(run), bench.runner.path == run.path
        if changed & Change.HISTORY:
            self._changes, self._outlook = changes_text(run), str(exploit(run) or outlook_text(run))
        self.figure.setText(standing.figure or "…")
        set_ink(self.figure, "warning" if standing.is_old else None)
        self.figure.setToolTip(tooltip(standing.text))
        self.caption.setText(self._caption(standing, is_live))
        self.renew.setVisible(standing.is_old)
        self.compare.setVisible(bool(run.seed_rules))
        sentences = [self._changes, gain, "" if is_live else self._outlook]
        if run.overridden:
            sentences.insert(2, "The evidence is on the Seed rules tab.")
        if taught := run.latest("teacher"):
            agreement = percent_text(taught["agreement"])
            sentences.insert(2, f"It agrees with the teacher on {agreement} of moves.")
        if confusion := run.held_out:
            sentences.insert(2, f"On the held-out rows, {baseline_text(confusion)}.")
        if standing.is_old:
            sentences[1:] = ["The world has been edited since, so this score is out of date."]
        self.story.setText(" ".join(filter(None, sentences)))
        self.story.setToolTip(
            tooltip(
                "\n".join(
                    [self.story.text(), *(taught["differences"] if taught else ()), setup_text(run)]
                )
            )
        )
        return True

    def _caption(self, standing: Standing, is_live: bool) -> str:
        run = self.browser.run
        assert run
        if standing.is_old:
            return "in an older world"
        renewal = self.bench.scores.renewal(run)
        score, words = renewal.best if renewal else self.bench.scores.of_best(run), []
        if standing.mean is not None and (interval := standing.interval):
            words.append("".join(estimate_text(standing.mean, interval).partition("±")[1:]))
        if score and score.win_rate is not None:
            rate = percent_text(score.win_rate, score.win_interval)
            words.append(f"{rate} right" if run.held_out else f"wins {rate}")
        return ", ".join(
            filter(None, ["best so far" if is_live else "mean payoff", *words])
        ).replace(", ±", " ±")
