"""Reading a TOML file, and explaining in a designer's terms why a line of it fails."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from dracak import limits
from dracak.confinement import check_readable
from dracak.errors import InputError

_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'""")
_BARE = r"[\w\u0300-\u036f+–-]++"
_PART = rf"""(?:"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|{_BARE})"""
_TOKEN = re.compile(
    r'''#.*|"""(?s:\\.|.)*?(?:"{3,5}|\Z)|'{3}(?s:.)*?(?:'{3,5}|\Z)|'''
    rf"(?P<heading>^[ \t]*+\[\[?[ \t]*+)?(?P<key>{_PART}(?:[ \t]*+\.[ \t]*+{_PART})*+)(?=[ \t]*+(?P<next>[=\]])?)",
    re.MULTILINE,
)
_VALUE = r"[+-]?[\w.]+"
_SLIPS = (
    (r"^\s*(```|~~~)", "a Markdown fence, copied with the text; delete this line and the one that closes it"),
    (r"[„“”‚‘’«»]", 'typeset quotation marks; use plain ones, like "this"'),
    (r"[−–—]", "a typeset minus or dash (such as U+2212); type a plain hyphen, like -1"),
    (r"[\u00a0\u202f\u200b\ufeff]", "an invisible character, such as a no-break space; retype the line"),
    (r"=\s*[+-]?\d+,\d", "a decimal comma; write a point, like 0.5"),
    (r"=\s*[\d.]+\s*%", 'a percentage needs quotation marks, like "36%"; or write 0.36'),
    (r"=\s*\d{1,3}( \d{3})+\b", "a space inside a number; write digits only, like 40000"),
    (r"=\s*(\.\d|0\d)", "a number that starts with a point or a spare 0; write it like 0.5 or 5"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "true and false are written in small letters"),
    (r"^\s*(//|;)|\s//", "a comment starts with #"),
    (r";", "a semicolon; give each key its own line, or inside { } or [ ] put commas between them"),
    (r"^\s*[-*•]\s", "a bullet; delete it, and head each hero or foe with double brackets, like [[heroes]]"),
    (r"^[^=\[]*:|[{,]\s*\w+\s*:", "a colon; write key = value"),
    (r"==", "two equals signs; write one"),
    (r",\s*\}", "a comma before the closing }; delete it"),
    (r"^\s*(\[\[[\w.]+\]?|\[[\w.]+(\]\])?)\s*$", "a heading whose brackets do not pair; write [gm] or [[heroes]]"),
    (r"=\s*$", "a key with no value; add one or delete the line"),
    (
        r"(^|[{,])\s*[\w.]+( +[\w.]+)+\s*=|^\s*\[+[\w.]+( +[\w.]+)+\]",
        "a space in a key; join the words with _, like best_position",
    ),
    (rf"[{{,]\s*[\w.]+\s*=\s*{_VALUE}\s+[\w.]+\s*=", "a comma is missing; write { light = 3, heavy = 2 }"),
    (rf"^[^{{]*=\s*{_VALUE}[\s,]+[\w.]+\s*=", "two keys on one line; give each its own, or put them in { }"),
    (
        r"=\s*[+-]?[\d.]+\s*(?![dk]\s*[\d%])[^\W\d_]+\s*($|[,}(])",
        'a word after a number; write the number alone, or put a name in quotation marks, like "2 orcs"',
    ),
    (r"=\s*[\d.]+\s*[-+*/]\s*[\d.]+\s*($|[,}])", "a sum, fraction or range; write one number, like 3 or 0.5"),
    (r"=\s*[\d+ (]+[dkDK]\s*[\d%]", 'words and dice need quotation marks, like "2d6"'),
    (r"[=\[]\s*(?!true\b|false\b)(\d*[^\W\d_]).*(?<!\]\])$", 'words and dice need quotation marks, like "2d6"'),
    (r"\{[^}]*$", "a { table } must close on the same line"),
    (r"[\"']", "a quotation mark is not closed"),
    (rf"^[^{{\[]*=\s*({_VALUE}|\{{.*\}}|\[.*\])\s*,\s*$", "a comma at the end of the line; delete it"),
    (r"^[^{\[]*=[^{\[]*,", 'several values need square brackets, like ["a", "b"]'),
    (r"\[.*(\d\s+\d|\}\s*\{)", 'a comma is missing; write a list like ["a", "b"]'),
    (r"^\s*[^\W\d][^=]*$", "no equals sign; write key = value, or start a comment with #"),
)
_REPEATED = "this is given twice; keep one, and head each hero or foe with double brackets, like [[heroes]]"


def read_text(path: Path, most_bytes: int) -> str:
    source = str(path)
    check_readable(path)
    try:
        if not path.is_file():
            raise InputError(f"{source}: there is no such file; check its name and folder")
        if path.stat().st_size > most_bytes:
            raise InputError(f"{source}: the file is larger than the limit of {most_bytes} bytes")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}: line {line}: this is not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror}") from None
    if "\0" in text:
        raise InputError(f"{source}: line 1: this is not UTF-8 text; save the file as UTF-8")
    return text


def unambiguous_float(text: str) -> float | str:
    """40.000 may mean forty thousand, so it stays text, for the key that it belongs to to judge."""
    return text if re.fullmatch(r"[1-9]\d{0,2}\.000", text) else float(text)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, limits.FILE_BYTES), str(path))


def quoted_keys(text: str) -> str:
    """With quotes round the keys that TOML allows only in them, such as zbraň. Every line and comment stays."""

    def quoted(part: re.Match[str]) -> str:
        return part[0] if re.fullmatch(r"""["'].*|[\w-]+""", part[0], re.ASCII) else f'"{part[0]}"'

    def mended(token: re.Match[str]) -> str:
        is_a_key = token["next"] == "=" or (token["heading"] and token["next"])
        return (token["heading"] or "") + re.sub(_PART, quoted, token["key"]) if is_a_key else token[0]

    return _TOKEN.sub(mended, text)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text, parse_float=unambiguous_float)
    try:
        return tomllib.loads(quoted_keys(text), parse_float=unambiguous_float)
    except (ValueError, RecursionError) as error:
        raise InputError.at(source, _syntax_problems(text, error)) from None


def _syntax_problems(text: str, error: Exception) -> list[tuple[str, str]]:
    """The failing line, and after it any other one-line slips, found by blanking each in turn."""
    lines = text.split("\n")
    found: list[tuple[str, str]] = []
    while len(found) < 10:
        if not (at := re.search(r"\(at (?:line (\d+), column \d+|end of document)\)", str(error))):
            return found or [("", f"a value is past the limit for nesting ({limits.NESTING}) or for digits")]
        number = int(at[1]) if at[1] else len(text.rstrip().split("\n"))
        line = lines[number - 1]
        cause = _cause(line, str(error))
        if found and not cause:
            break
        shown = "".join(letter if letter.isprintable() else "?" for letter in line.strip()[:100])
        found.append((f"line {number}", f"{cause or str(error)[: at.start()].strip().lower()}: {shown}"))
        if not cause or "=" not in line:
            break
        lines[number - 1] = ""
        try:
            tomllib.loads(quoted_keys("\n".join(lines)))
            break
        except (ValueError, RecursionError) as later:
            error = later
    return found


def _cause(line: str, complaint: str) -> str | None:
    if re.search(r"overwrite|twice|Duplicate|immutable", complaint):
        return _REPEATED
    if "\\" in line and re.search(r"Unescaped|hex value", complaint):
        return "a backslash inside \"double quotes\"; use 'single quotes'"
    code = _QUOTED.sub("0", line[:1000]).split("#")[0]
    return next((cause for pattern, cause in _SLIPS if re.search(pattern, code)), None)
