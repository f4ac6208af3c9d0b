"""Questions about plans and runs: one module a question, each answered with plain data.

| Module | Question |
|---|---|
| `reliving` | what happened in this episode of a run? which is the next one that ...? |
| `moves` | which moves were made here, or with this action? |
| `why` | why did this rule fire, or not? what would fire if a sensor read otherwise? |
| `survey` | how does this plan do? which rules never fire? where does none match? |
| `policy` | what does it do over two sensors? |
| `worth` | what is this rule, group or guard worth? |
| `episodes` | how did each episode end? which were the worst? |
| `comparison` | how do plans differ on the same cases? |
| `mistakes` | where did this episode go wrong? |
| `sensitivity` | how does the score depend on a param? |
| `shortening` | what does a plan play as well without? |
| `pruning` | what can go without changing any move? |
| `activations` | which group of rules activates which? |
| `roles` | which of a plan's deeds belong together? |
| `group_lines` | when does this group act, what does it do, and whom does it call? |
| `tournament` | how do the champions of a co-evolution fare against each other? |
| `outcome` | how did this run come out? |
| `ledger` | why did a strength move? |
| `family` | where did this rule come from? what became of the seeds? |
| `diff` | how do two plans differ? |
| `operators` | which operators helped? is the plan exploiting its critic? |
| `review` | is this text right? |
| `marks` | which rules may be passed over, or can never fire? |
| `samples` | how is this sensor or action written? |
| `writing` | which rule says "here, do this"? |
| `steering` | which edits name, lock or confine a group? |
| `assist` | what may be typed here? what does this word mean? |

`tracing.replay` traces a plan on a case, `runs.stored_traces` keeps traces in a run file,
`runs.breakpoints` halts a run, and `runs.editing` changes one. Places and moves count from 0.
Those that play many episodes compile kernels on first use; the rest need no numba.
"""
