"""Questions about how a run's rules came to be."""

from saga.engine import UsageError
from saga.engine.analysis.family import family_tree, fate_text, latest_version, seed_fates
from saga.engine.analysis.ledger import ledger
from saga.engine.analysis.operators import exploit, operator_records
from saga.engine.analysis.wording import rule_line, signed_text, value_text
from saga.engine.api import identities_named
from saga_gui.cli.explain.subject import Subject
from saga_gui.cli.terminal import print_columns


def family(subject: Subject) -> None:
    run = subject.history
    version = latest_version(run, identities_named(run, subject.words[0])[0])
    if version is None:
        raise UsageError(f"{run.path} has kept no version of that rule.")
    how = run.blank, run.schema, subject.given.raw
    for number, step in enumerate(family_tree(run, version)):
        mate = "" if step.mate is None else f", with {run.name(run.events['identity'][step.mate])}"
        print(f"Episode {step.episode:,}: {step.operator.name}, {run.name(step.identity)}{mate}")
        lines = map(str, step.differences) if number else [rule_line(step.rule, *how)]
        print(*(f"    {line}" for line in (step.why, *lines)), sep="\n")
    print(f"Now: {rule_line(run.rule(version), *how)}")


def seeds(subject: Subject) -> None:
    run = subject.history
    rows = [(run.name(f.identity), f.outcome, fate_text(run, f)) for f in seed_fates(run)]
    if rows:
        print_columns([("seed rule", "in the best plan", ""), *rows])
    else:
        print("This run had no seed.")


def operators(subject: Subject) -> None:
    run = subject.history
    rows = [
        (
            r.operator.name,
            f"{r.ran:,}",
            f"{r.on_file:,}",
            "" if r.helped is None else f"{r.helped:,}",
        )
        for r in operator_records(run)
    ]
    print_columns([("operator", "ran", "on file", "helped"), *rows])
    print("An event on file helped if the rule that it made, or a descendant, was in a best plan.")
    if notice := exploit(run):
        print(notice)


def strength(subject: Subject) -> None:
    run = subject.history
    if subject.given.episode is None:
        raise UsageError("Say which episode, as in --episode 100.")
    wanted = [identity for word in subject.words for identity in identities_named(run, word)]
    accounts = [a for a in ledger(subject.episode) if a.identity in wanted or not wanted]
    if not accounts:
        print(f"{'Its strength did not move' if wanted else 'No strength moved'} in that episode.")
        return
    causes = list(dict.fromkeys(cause for account in accounts for cause in account.totals))
    rows = [
        (
            run.name(account.identity),
            value_text(account.before),
            *(signed_text(account.totals[c]) if c in account.totals else "" for c in causes),
            value_text(account.after),
        )
        for account in accounts
    ]
    print_columns([("rule", "before", *causes, "after"), *rows])
    for account in accounts if wanted else ():
        steps = [
            (
                "end" if move is None else str(move + 1),
                cause,
                signed_text(amount),
                value_text(after),
            )
            for move, _, _, cause, amount, after in account.transfers
        ]
        print()
        print_columns([("move", "cause", "amount", "strength"), *steps])
