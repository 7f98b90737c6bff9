"""Every command in the docs works as typed in PowerShell 5.1, or has a Windows form beside it."""

import re
from pathlib import Path

import pytest

from engine.cli.arguments import parse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PROGRAMS = r"separatrix|py|python3?|pytest|pipx?|uvx?|cd|export|source|\.venv\S+"
COMMAND = re.compile(rf"(\w+=\S* +)*({PROGRAMS}|--[a-z][\w-]*) ")
TRAPS = {
    "&& or ||": r"&&|\|\|",
    "a redirection": r"[<>]",
    "a bare comma": r",",
    "VAR=x before a command": r"^\w+=|^export ",
    "a line continued with a backslash": r"\\$",
    "a Unix name": r"\.venv/bin|\bpython3\b|^source ",
}


def traps_in(command):
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "QUOTED", command)
    found = [name for name, pattern in TRAPS.items() if re.search(pattern, unquoted)]
    # PowerShell 5.1 drops these on the way to a program.
    return found + ["quotes inside quotes"] * bool(re.search(r"'[^']*(?<!\\)\"[^']*'", command))


def commands_in(text):
    """All but those in an `sh` block that a `powershell` block follows."""
    blocks = FENCE.findall(text)
    for (language, body), (following, _) in zip(blocks, [*blocks[1:], ("", "")], strict=False):
        is_shell = language in ("", "sh", "bash", "console", "powershell")
        if is_shell and (language, following) != ("sh", "powershell"):
            yield from body.splitlines()
    prose = FENCE.sub("", text)
    spans = re.findall(r"^ {4}(\S.*?)(?: {3}.*)?$", prose, re.MULTILINE)
    spans += re.findall(r"`([^`]+)`", prose)
    yield from filter(COMMAND.match, spans)


def faults_in(text):
    return {command: traps for command in commands_in(text) if (traps := traps_in(command))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_work_in_powershell(page):
    assert faults_in(page.read_text("utf-8")) == {}


def test_the_examples_in_help_work_in_powershell(capsys):
    with pytest.raises(SystemExit):
        parse(["fit", "--help"])
    examples = capsys.readouterr().out.partition("examples:\n")[2].splitlines()
    assert examples
    assert not any(map(traps_in, examples))


@pytest.mark.parametrize(
    "text",
    [
        "```sh\ncd here && pytest\n```",
        "    separatrix predict a.json b.csv > c.csv",
        "Use `--features a,b`.",
        "Run `SEED=1 pytest tests`.",
        "Use `--classes '\"a,b\"'`.",
    ],
)
def test_each_trap_is_noticed(text):
    assert faults_in(text)
