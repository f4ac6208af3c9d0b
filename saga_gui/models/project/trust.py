"""The user's consent to run a world that is a program. It lasts until the window closes."""

from saga.engine.common.errors import UsageError
from saga_gui.models.changes import Change, Signal
from saga_gui.models.evolve.browser import Browser
from saga_gui.models.notices import Notices
from saga_gui.models.write.checking import is_permitted, trust_key
from saga_gui.models.write.document import Document


class Trust:
    def __init__(
        self,
        changed: Signal[Change],
        trusted: set[str],
        document: Document,
        browser: Browser,
        notices: Notices,
    ) -> None:
        self._changed, self._trusted, self._notices = changed, trusted, notices
        self._document, self._browser = document, browser
        self._asked: str | None = None
        changed.connect(self._hear)

    @property
    def wanted(self) -> str | None:
        """The world of the open run, or else of the editor, that awaits consent."""
        run = self._browser.run
        names = [run and run.setup.world, self._document.checked.untrusted]
        return next((n for n in names if n and not is_permitted(n, self._trusted)), None)

    def give(self, world: str) -> None:
        self._trusted.add(trust_key(world))
        self._document.check(again=True)
        self._changed.emit(Change.TRUST)

    def ask(self, world: str | None = None) -> None:
        if name := world or self._asked:
            text = (
                f"The world {name} is a program, which could do anything on this computer. "
                "Run it only if you trust it. A run can be browsed without it."
            )
            choices = {"Trust it": lambda: self.give(name), "Not now": lambda: None}
            self._notices.post("consent", text, choices)

    def require(self, world: str) -> None:
        if not is_permitted(world, self._trusted):
            self.ask(world)
            raise UsageError("Nothing was run, since you have not trusted this world.")

    def _hear(self, change: Change) -> None:
        if change & (Change.CHECK | Change.RUN | Change.TRUST) and self.wanted != self._asked:
            self._asked = self.wanted
            self._notices.withdraw("consent")
            self.ask()
