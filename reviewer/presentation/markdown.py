"""The gate as a Markdown summary, for a CI job's page or a pull request."""

import re

from reviewer.analysis.gate_result import Gate
from reviewer.basics.text import visible
from reviewer.presentation import gate_text

MAX_CASES = 10  # listed for each rule, since GitHub drops a summary that is over 1 MiB
_PLAIN_WORD = re.compile(r"""[("']?[^\W_]+(?:[-'][^\W\d_]+|,\d{3})*%?[.,:;?)"'…]*""")


def markdown(gate: Gate, notes: list[str]) -> bytes:
    """Lists and no table, because readers differ on what a `|` inside a cell means."""
    lines = [f"## {_text(gate.result.name)}", "", f"**{gate_text.headline(gate)}**", ""]
    for remark in (*gate_text.suite_reasons(gate), *(f"Note: {note}" for note in notes)):
        lines += [_text(remark), ""]
    for rule in sorted(gate.rules, key=lambda rule: rule.passed):
        tally = gate_text.tally(rule, gate.result.by)
        lines.append(f"- {gate_text.mark(rule)} {_text(gate_text.title(rule))} · {tally}")
        lines += [f"  - {_text(reason)}" for reason in gate_text.rule_reasons(rule, gate.result.by)]
        failing = rule.failing
        for case in failing[:MAX_CASES]:
            lines.append(f"  - {_code(case.result.address)}: {gate_text.case_reasons(case, gate.result.by)}")
        if len(failing) > MAX_CASES:
            lines.append(f"  - and {len(failing) - MAX_CASES:,} more")
    return "\n".join([*lines, ""]).encode()


def _text(text: str) -> str:
    """Any word that is more than plain goes in a code span. A backslash would not stop a mention or a link."""
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else _code(word) for word in text.split())


def _code(text: str) -> str:
    text = " ".join(visible(text).split())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
