"""Standard output and error that lack a character, or that nobody reads any more."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from typing import Any, TextIO

_STAND_INS = {"–": "-", "−": "-", "×": "x", "≥": ">=", "≤": "<=", "„": '"', "“": '"', "…": "..."}
_STAND_INS |= {"”": '"', "→": "->", "±": "+-"}
# Windows reports a closed pipe as an invalid argument.
_NOBODY_READS = (errno.EPIPE, errno.EBADF, errno.EINVAL)


def _nearest_letters(error: UnicodeError) -> tuple[str, int]:
    """For a console that lacks a character: ZTEČ comes out as ZTEC."""
    assert isinstance(error, UnicodeEncodeError)
    letters = (_STAND_INS.get(c) or unicodedata.normalize("NFKD", c) for c in error.object[error.start : error.end])
    return "".join(c.encode("ascii", "ignore").decode() or "?" for c in letters), error.end


codecs.register_error("nearest", _nearest_letters)


def printable(text: str) -> str:
    """For what Typer prints, since it would write UTF-8 to an ASCII console."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "nearest").decode(encoding)


class _Pipe(io.FileIO):
    """Drops what is written after the reader has left, so that the command still saves its files."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _NOBODY_READS:
                raise
            return len(data)


def _forgiving(stream: TextIO | None) -> TextIO:
    if stream is None:
        return open(os.devnull, "w", encoding="utf-8", errors="nearest")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty() or stream not in (sys.__stdout__, sys.__stderr__):
        stream.reconfigure(errors="nearest")
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, errors="nearest", line_buffering=True)


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)
