"""Reading a TOML file, and explaining in a designer's terms why a line of it fails."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from dracak import limits
from dracak.confinement import check_readable
from dracak.errors import InputError
from dracak.foreign import if_english, why_not
from dracak.translation import N_, _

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
    (r"^\s*(```|~~~)", N_("a Markdown fence, copied with the text; delete this line and the one that closes it")),
    (r"[„“”‚‘’«»]", N_('typeset quotation marks; use plain ones, like "this"')),
    (r"[−–—]", N_("a typeset minus or dash (such as U+2212); type a plain hyphen, like -1")),
    (r"[\u00a0\u202f\u200b\ufeff]", N_("an invisible character, such as a no-break space; retype the line")),
    (r"=\s*[+-]?\d+,\d", N_("a decimal comma; write a point, like 0.5")),
    (r"=\s*[\d.]+\s*%", N_('a percentage needs quotation marks, like "36%"; or write 0.36')),
    (r"=\s*\d{1,3}( \d{3})+\b", N_("a space inside a number; write digits only, like 40000")),
    (r"=\s*(\.\d|0\d)", N_("a number that starts with a point or a spare 0; write it like 0.5 or 5")),
    (r"=\s*(True|False|TRUE|FALSE)\b", N_("true and false are written in small letters")),
    (r"^\s*(//|;)|\s//", N_("a comment starts with #")),
    (r";", N_("a semicolon; give each key its own line, or inside {{ }} or [ ] put commas between them")),
    (r"^\s*[-*•]\s", N_("a bullet; delete it, and head each hero or foe with double brackets, like [[heroes]]")),
    (r"^[^=\[]*:|[{,]\s*\w+\s*:", N_("a colon; write key = value")),
    (r"==", N_("two equals signs; write one")),
    (r",\s*\}", N_("a comma before the closing }}; delete it")),
    (r"^\s*(\[\[[\w.]+\]?|\[[\w.]+(\]\])?)\s*$", N_("a heading whose brackets do not pair; write [gm] or [[heroes]]")),
    (r"=\s*$", N_("a key with no value; add one or delete the line")),
    (
        r"(^|[{,])\s*[\w.]+( +[\w.]+)+\s*=|^\s*\[+[\w.]+( +[\w.]+)+\]",
        N_("a space in a key; join the words with _, like best_position"),
    ),
    (rf"[{{,]\s*[\w.]+\s*=\s*{_VALUE}\s+[\w.]+\s*=", N_("a comma is missing; write {{ light = 3, heavy = 2 }}")),
    (rf"^[^{{]*=\s*{_VALUE}[\s,]+[\w.]+\s*=", N_("two keys on one line; give each its own, or put them in {{ }}")),
    (
        r"=\s*[+-]?[\d.]+\s*(?![dk]\s*[\d%])[^\W\d_]+\s*($|[,}(])",
        N_('a word after a number; write the number alone, or put a name in quotation marks, like "2 orcs"'),
    ),
    (r"=\s*[\d.]+\s*[-+*/]\s*[\d.]+\s*($|[,}])", N_("a sum, fraction or range; write one number, like 3 or 0.5")),
    (r"=\s*[\d+ (]+[dkDK]\s*[\d%]", N_('words and dice need quotation marks, like "2d6"')),
    (r"[=\[]\s*(?!true\b|false\b)(\d*[^\W\d_]).*(?<!\]\])$", N_('words and dice need quotation marks, like "2d6"')),
    (r"\{[^}]*$", N_("a {{ table }} must close on the same line")),
    (r"[\"']", N_("a quotation mark is not closed")),
    (rf"^[^{{\[]*=\s*({_VALUE}|\{{.*\}}|\[.*\])\s*,\s*$", N_("a comma at the end of the line; delete it")),
    (r"^[^{\[]*=[^{\[]*,", N_('several values need square brackets, like ["a", "b"]')),
    (r"\[.*(\d\s+\d|\}\s*\{)", N_('a comma is missing; write a list like ["a", "b"]')),
    (r"^\s*[^\W\d][^=]*$", N_("no equals sign; write key = value, or start a comment with #")),
)
_REPEATED = N_("this is given twice; keep one, and head each hero or foe with double brackets, like [[heroes]]")


def read_text(path: Path, most_bytes: int) -> str:
    source = str(path)
    check_readable(path)
    try:
        if not path.is_file():
            raise InputError(_("{source}: there is no such file; check its name and folder", source=source))
        if path.stat().st_size > most_bytes:
            raise InputError(
                _(
                    "{source}: the file is larger than the limit of {most_bytes} bytes",
                    source=source,
                    most_bytes=most_bytes,
                )
            )
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            _("{source}: line {line}: this is not UTF-8 text; save the file as UTF-8", source=source, line=line)
        ) from None
    except OSError as error:
        raise InputError(_("{source}: cannot be read: {why}", source=source, why=why_not(error))) from None
    if "\0" in text:
        raise InputError(_("{source}: line 1: this is not UTF-8 text; save the file as UTF-8", source=source))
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
            return found or [
                ("", _("a value is past the limit for nesting ({limit}) or for digits", limit=limits.NESTING))
            ]
        number = int(at[1]) if at[1] else len(text.rstrip().split("\n"))
        line = lines[number - 1]
        cause = _cause(line, str(error))
        if found and not cause:
            break
        told = (
            _(cause) if cause else if_english(str(error)[: at.start()].strip().lower(), _("this line cannot be read"))
        )
        shown = "".join(letter if letter.isprintable() else "?" for letter in line.strip()[:100])
        found.append((_("line {number}", number=number), f"{told}: {shown}"))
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
        return N_("a backslash inside \"double quotes\"; use 'single quotes'")
    code = _QUOTED.sub("0", line[:1000]).split("#")[0]
    return next((cause for pattern, cause in _SLIPS if re.search(pattern, code)), None)
