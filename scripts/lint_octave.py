"""Lint the .m files named on the command line with MISS_HIT.

Its Octave mode cannot parse `endif`, `unwind_protect` and the like, so it
reads copies that are respelled line for line, in syntax that it knows.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

MAX_COLUMNS = 80

# A quote straight after a value is a transpose, and starts no string.
STRING = r""""(?:\\.|""|[^"\\])*"|(?<![\w)\]}.'"])'(?:''|[^'])*'"""
STRING_OR_COMMENT = re.compile(rf"{STRING}|(?P<comment>(?:[#%]|\.\.\.).*)")
DEFAULT_VALUE = re.compile(r" = [^,]*(?=,|\)$)")

RESPELLINGS = {
    r"\bend(if|for|while|switch|function|_try_catch|_unwind_protect)\b": "end",
    r"\bunwind_protect_cleanup\b": "catch",
    r"\bunwind_protect\b": "try",
    r"\b(return|break|continue|catch \w+);": r"\1",
    r"^( *)do\b": r"\1while true",
    r"^( *)until\b": r"\1end, assert",
    r"^( *)(?:persistent|global) +(?=\w+ *=)": r"\1",
    r"^( *)(?:\+\+|--)(\S+);": r"\1\2 += 1;",
    r"(\+\+|--);": " += 1;",
    r" (\.[*/^]|[|&^])= ": " += ",
    r" = (\w+ = )+": " = ",  # a = b = 0
    r"(\w\{[^{}]*?\w) \(": r"\1(",  # [c{1:max (n, 1)}] = f ()
    r"(?<![\w)}\]])(\{[^{}]*\}|\[[^][]*\])(?=[({])": r"f(\1)",  # [1, 2](k)
}


def split_comment(line: str) -> tuple[str, str]:
    """Return the code, with its strings blanked, and the comment after it."""
    code = line
    for match in STRING_OR_COMMENT.finditer(line):
        start, end = match.span()
        if match["comment"]:
            return code[:start], line[start:]
        code = code[: start + 1] + "s" * (end - start - 2) + code[end - 1 :]
    return code, ""


def respell(lines: list[str]) -> Iterator[str]:
    brackets: list[str] = []
    for line in lines:
        code, comment = split_comment(line)
        for pattern, replacement in RESPELLINGS.items():
            code = re.sub(pattern, replacement, code)
        if code.startswith("function "):
            head, bracket, parameters = code.partition("(")
            code = head + bracket + DEFAULT_VALUE.sub("", parameters)
        for character in code:
            if character in "([{":
                brackets.append(character)
            elif character in ")]}":
                del brackets[-1:]
        # Octave continues a line inside parentheses by itself.
        if brackets[-1:] == ["("] and not comment.startswith("..."):
            yield f"{code.rstrip()} ..."
        else:
            yield code + comment


def main(paths: list[str]) -> bool:
    """Return whether every file is clean."""
    clean = True
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy("miss_hit.cfg", folder)
        for path in paths:
            lines = Path(path).read_text(encoding="utf-8").splitlines()
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_COLUMNS:
                    print(f"{path}:{number}: longer than {MAX_COLUMNS} columns")
                    clean = False
            copy = Path(folder, path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text("\n".join(respell(lines)) + "\n", encoding="utf-8")
        for tool in ("mh_style", "mh_lint"):
            command = [tool, "--brief", "--input-encoding=utf-8", "."]
            clean &= subprocess.run(command, cwd=folder, check=False).returncode == 0
    return clean


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
