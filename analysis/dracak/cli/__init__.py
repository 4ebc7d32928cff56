"""The command. It reads arguments and calls the library, which each command imports only when it runs."""

import codecs
import os
import sys
import unicodedata

from dracak.errors import InputError

_STAND_INS = {"–": "-", "−": "-", "×": "x", "≥": ">=", "≤": "<=", "„": '"', "“": '"', "…": "..."}


def _nearest_letters(error: UnicodeError) -> tuple[str, int]:
    """For a console that lacks a character: ZTEČ comes out as ZTEC."""
    assert isinstance(error, UnicodeEncodeError)
    letters = (_STAND_INS.get(c) or unicodedata.normalize("NFKD", c) for c in error.object[error.start : error.end])
    return "".join(c.encode("ascii", "ignore").decode() or "?" for c in letters), error.end


def main() -> None:
    from dracak.cli import files, fights, studies  # noqa: F401, I001  # They register their commands, in this order.
    from dracak.cli.options import app

    codecs.register_error("nearest", _nearest_letters)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="nearest")  # type: ignore[union-attr]
    # Typer writes UTF-8 to an ASCII console, so its one accented line is put right beforehand.
    app.info.help = str(app.info.help).encode(sys.stdout.encoding, "nearest").decode(sys.stdout.encoding)
    # The arrays here are too small to repay BLAS threads, which take a while to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="dracak")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("There is not enough memory for this; ask for fewer rows, or a smaller fight.", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"dracak cannot go on: {error}", file=sys.stderr)
        os._exit(1)  # A plain exit would try again to flush the stream that failed.
    except KeyboardInterrupt:
        sys.exit(130)
