"""What a check finds, and how a list of findings is shown."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

INSTALL_AND_REBOOT = "Run `sudo hanoi-pi install`, then reboot."
INDENT = 25
TEXT_WIDTH = 100


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "note", "fault"]
    message: str
    remedy: str | None = None


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def note(check: str, message: str, remedy: str | None = None) -> Finding:
    """Worth knowing, or not checked; no fault."""
    return Finding(check, "note", message, remedy)


def fault(check: str, message: str, remedy: str) -> Finding:
    return Finding(check, "fault", message, remedy)


def count_faults(findings: Sequence[Finding]) -> int:
    return sum(finding.status == "fault" for finding in findings)


def as_json(findings: Sequence[Finding]) -> str:
    report = {"ok": not count_faults(findings), "checks": [asdict(each) for each in findings]}
    return json.dumps(report, indent=2)


def _wrapped(text: str) -> list[str]:
    width = TEXT_WIDTH - INDENT
    return [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
    ]


def as_text(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        mark = "FAULT" if finding.status == "fault" else finding.status
        body = _wrapped(finding.message)
        body += _wrapped(f"Remedy: {finding.remedy}") if finding.remedy else []
        lines.append(f"{mark:<7}{finding.check}".ljust(INDENT) + f"\n{' ' * INDENT}".join(body))
    faults = count_faults(findings)
    return "\n".join([*lines, "", f"{faults or 'No'} fault{'' if faults == 1 else 's'} found."])
