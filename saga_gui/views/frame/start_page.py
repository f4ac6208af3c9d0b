"""What shows while there is nothing to work on: recent work, a gallery, and one's own simulator."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPalette, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from saga_gui.models.changes import Change
from saga_gui.models.project.gallery import Card, Glimpse, cards, glimpses
from saga_gui.models.workbench import Workbench
from saga_gui.models.write.text_file import whole_path
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import ANY_FILE
from saga_gui.views.frame.file_menu import TABLES, FileMenu
from saga_gui.views.lanes import paint_lane
from saga_gui.views.picture import PictureView
from saga_gui.views.table import Index
from saga_gui.views.widgets import (
    boxed,
    button,
    column,
    heading,
    label,
    named,
    note,
    primary,
    row,
    tooltip,
)

PICTURE = QSize(204, 108)
_PITCH = "Write tactics as IF-THEN rules, evolve them, see why they work, and export them as text."
_Role, _Align = QPalette.ColorRole, Qt.AlignmentFlag


class _CardPainter(QStyledItemDelegate):
    def __init__(self, page: "StartPage") -> None:
        super().__init__(page)
        self._page = page

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return PICTURE + QSize(20, 28 + 5 * option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, states = self._page.cards[index.row()], QStyle.StateFlag
        is_lit = option.state & (states.State_MouseOver | states.State_HasFocus)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.series(0), 2) if is_lit else QPen(theme.line()))
        painter.setBrush(theme.colour(_Role.Base))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)
        inside = option.rect.adjusted(10, 10, -10, -8)
        if picture := self._page.pictures.get(card.name):
            painter.drawPixmap(inside.topLeft(), picture)
        words = inside.adjusted(0, PICTURE.height() + 6, 0, -option.fontMetrics.height())
        painter.setPen(theme.colour(_Role.Text))
        painter.drawText(words, Qt.TextFlag.TextWordWrap, card.summary)
        painter.setPen(theme.ink("comment"))
        painter.setFont(theme.scaled_font(0.88))
        kind = ".py, yours to edit" * card.is_python
        painter.drawText(inside, _Align.AlignBottom, card.name + kind)
        painter.restore()


class StartPage(QWidget):
    def __init__(self, bench: Workbench, commands: Commands, files: FileMenu) -> None:
        super().__init__()
        self._bench, self._commands, self._files = bench, commands, files
        self.cards, self.pictures = cards(), dict[str, QPixmap]()
        self._painter = PictureView()
        self._painter.setParent(self)
        self._painter.hide()
        self.gallery = self._list("Worlds")
        self.gallery.setViewMode(QListWidget.ViewMode.IconMode)
        self.gallery.setMovement(QListWidget.Movement.Static)
        self.gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.gallery.setSpacing(5)
        self.gallery.setItemDelegate(_CardPainter(self))
        for card in self.cards:
            QListWidgetItem(f"{card.summary} ({card.name})", self.gallery)
        self.recent, self._recent_title = self._list("Recent work"), heading("Recent")
        self.recent.setSpacing(2)
        for picked in self.gallery.itemClicked, self.gallery.itemActivated:
            picked.connect(lambda item: self._take(self.cards[self.gallery.row(item)]))
        for picked in self.recent.itemClicked, self.recent.itemActivated:
            picked.connect(self._reopen)
        right = column(heading("Or try a ready-made world"), self.gallery, grow=1)
        layout = row(self._side(), right, grow=1)
        layout.setContentsMargins(24, 20, 0, 0)
        layout.setSpacing(24)
        self.setLayout(layout)
        bench.changed.connect(self._draw_pictures)

    def take_focus(self) -> None:
        self.own.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        bench, self._recent = self._bench, self._bench.session.recent
        self.recent.clear()
        for path in self._recent:
            icon = theme.icon({".saga": "curve", ".rules": "rules"}.get(path.suffix, "code"))
            QListWidgetItem(icon, path.name, self.recent).setToolTip(tooltip(str(path)))
        self._recent_title.setVisible(bool(self._recent))
        has_work = bench.documents.open or bench.browser.run or bench.project.listing.runs
        self.back.setVisible(bool(has_work) or not bench.project.is_scratch)
        self._draw_pictures(Change.ANSWER)

    def _list(self, name: str) -> QListWidget:
        made = named(QListWidget(), name)
        made.setMouseTracking(True)
        made.setObjectName("bare")
        made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        made.setVerticalScrollMode(made.ScrollMode.ScrollPerPixel)
        made.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        return made

    def _side(self) -> QWidget:
        commands, title = self._commands, label("SAGA Workbench")
        title.setFont(theme.scaled_font(1.7, bold=True))
        self.own = primary(commands.button("New simulator", "My own simulator…"))
        self.own.setMinimumHeight(34)
        self.back = commands.link("← Back to my work", "Write")
        self.others = {
            text: button(text, partial(commands.carry_out, do))
            for text, do in {
                "Open a folder…": self._files.choose_folder,
                "Open a file…": self._files.choose_and_open,
                "Learn from a table…": self._choose_table,
                "A Gymnasium environment…": self._choose_environment,
            }.items()
        }
        manual = commands.link("Tutorial and manual", "Manual")
        starts = self.own, *self.others.values(), manual
        layout = column(
            title, note(_PITCH), self.back, *starts, self._recent_title, self.recent, grow=10
        )
        layout.setSpacing(7)
        side = boxed(layout)
        side.setFixedWidth(max(250, title.sizeHint().width()))
        return side

    def _take(self, card: Card) -> None:
        opener = self._bench.opener
        if self.isVisible():  # a double click is a click, and then an activation
            own = self._files.leaving(partial(opener.example_world, card.name))
            self._commands.carry_out(own if card.is_python else partial(opener.world, card.name))

    def _reopen(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self._commands.carry_out(partial(self._files.open, self._recent[self.recent.row(item)]))

    def _choose_table(self) -> None:
        if path := self._commands.dialogs.existing_file("Choose a table", TABLES, ANY_FILE):
            if self._bench.opener.would_move_to(path):
                self._bench.opener.project(path.parent, pick=False)
            self._bench.opener.world(f"table:{whole_path(path)}")

    def _choose_environment(self) -> None:
        question = "The environment's id, or module:id for one of your own:"
        if typed := self._commands.dialogs.text("Gymnasium", question, "CartPole-v1"):
            self._bench.opener.world(f"gym:{typed.removeprefix('gym:')}")

    def _draw_pictures(self, change: Change) -> None:
        if change & Change.THEME:
            self.pictures = {}
        if change & (Change.ANSWER | Change.THEME) and self.isVisible() and not self.pictures:
            found = self._bench.checker.ask("Drawing the gallery", glimpses).value or {}
            self.pictures = {name: self._picture(glimpse) for name, glimpse in found.items()}
            self.gallery.viewport().update()

    def _picture(self, glimpse: Glimpse) -> QPixmap:
        if glimpse.episode.picture:
            self._painter.resize(PICTURE)
            self._painter.show_move(glimpse.episode, len(glimpse.episode.moves) * 2 // 3)
            return self._painter.grab()
        picture = QPixmap(PICTURE * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(theme.colour(_Role.AlternateBase))
        with QPainter(picture) as painter:
            high = PICTURE.height() / max(len(glimpse.lanes), 1)
            for place, lane in enumerate(glimpse.lanes):
                box = QRectF(6, place * high + 6, PICTURE.width() - 12, high - 12)
                paint_lane(painter, box, lane, (0, len(lane.heights)), theme.series(place))
            painter.setPen(theme.series(0))
            painter.setFont(theme.scaled_font(1.2, bold=True))
            choice = " or ".join(glimpse.actions[:3]) + "?"
            painter.drawText(
                QRect(0, 0, *PICTURE.toTuple()), _Align.AlignCenter, choice * (not glimpse.lanes)
            )
        return picture
