"""Output as plain lines, without what was meant for a terminal."""

import re

INTRODUCER = re.compile(r"\x9b|(?:\\(?:e|0?33|x1b|u001b)|\^\[)\[", re.IGNORECASE)
"""Other ways to open a code, as when `echo` does not interpret the escape."""
MOVES = re.compile(r"\r+\n?|\x1b\[[\d;]*[A-Hdfu]|\x1b[8EM]|[\v\f\x85\u2028\u2029]")
"""What is written after the cursor has moved does not go on from what came before."""
INVISIBLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(?:\a|\x1b\\)|\x1b[ -/]*[0-~]"
    r"|[\a\x0e\x0f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
MINUS = re.compile(r"[\u2212\ufe63\uff0d]|[\u2010-\u2013](?=[.,]?\d)")


def plain(output: str) -> str:
    text = MOVES.sub("\n", INTRODUCER.sub("\x1b[", output))
    text = MINUS.sub("-", INVISIBLE.sub("", text))
    return "\n".join(map(_backspaced, text.split("\n"))) if "\b" in text else text


def line_at(text: str, position: int) -> tuple[int, int]:
    """Its start and its end."""
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, len(text) if end < 0 else end


def _backspaced(line: str) -> str:
    kept: list[str] = []
    for character in line:
        if character == "\b":
            del kept[-1:]
        else:
            kept.append(character)
    return "".join(kept)
