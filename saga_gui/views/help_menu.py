"""The Help menu."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from saga_gui.views.commands import Commands
from saga_gui.views.widgets import column, page

_GUIDE = """
<h3>SAGA Workbench</h3>
<ol>
<li><b>Write</b> rules in the editor, or take some from File &gt; Examples.
The World panel lists what they can sense and do.</li>
<li><b>Watch</b> them play in Replay, and click a rule to see why it fired or did not.
The Examine menu has more questions.</li>
<li><b>Run</b> (F5). The learner starts from your rules, or from random ones.</li>
<li><b>Browse.</b> Click a rule, a curve, an event or a group, and every panel follows.
The bar at the bottom picks the plan and the episode.</li>
<li><b>Export</b> the plan, or send it to the editor and run again.</li>
</ol>
<h3>Rules</h3>
<pre>world clp1
select first
tag ready = 1000

advance: IF (dist_to_target, 14, inf) THEN (forward, TRUE) (ready)
strike:  IF (Internal, ready) THEN (fire, TRUE) [locked]</pre>
<table cellspacing="4">
<tr><td><code>(speed, 10, 20)</code></td><td>a number, both ends included</td></tr>
<tr><td><code>(bearing, 300, 90)</code></td><td>a cyclic number, which wraps round</td></tr>
<tr><td><code>(first_move, TRUE)</code></td><td>a boolean</td></tr>
<tr><td><code>(kind, MkI, MkIII)</code></td><td>any of these values</td></tr>
<tr><td><code>(Internal, 0#01)</code></td><td>a message posted on the last move; # fits both bits.
An episode starts with 1111</td></tr>
<tr><td><code>NOT (…)</code></td><td>the opposite of a condition</td></tr>
<tr><td><code>select first</code></td><td>the first matching rule acts</td></tr>
<tr><td><code>select bid</code></td><td>the strongest, most specific matching rule acts</td></tr>
<tr><td><code>[locked]</code></td><td>learning never changes or drops the rule</td></tr>
<tr><td><code>[pinned]</code></td><td>locked, and no learned rule goes ahead of it</td></tr>
<tr><td><code>[off]</code></td><td>kept, but never matches</td></tr>
<tr><td><code>[strength=12, group=aim]</code></td><td>its first strength, and its group</td></tr>
</table>
"""


def add_help(window: QWidget, commands: Commands) -> None:
    guide = QDialog(window)
    guide.setWindowTitle("Quick guide")
    text, buttons = page(), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    text.setHtml(_GUIDE)
    buttons.rejected.connect(guide.close)
    layout = column(text, buttons)
    layout.setContentsMargins(8, 8, 8, 8)
    guide.setLayout(layout)
    guide.resize(640, 600)
    commands.add("Help", "&Quick guide", guide.show, "F1")
