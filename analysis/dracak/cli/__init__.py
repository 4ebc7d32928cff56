"""The command. It reads arguments and calls the library, which each command imports only when it runs."""

import os
import signal
import sys
import warnings

from dracak.cli.streams import prepare_streams
from dracak.errors import InputError, PassedOver
from dracak.translation import _, set_language, system_language

_KILLED_BY_SIGNAL = 128


def main() -> None:
    from dracak.cli import browser, files, fights, studies, games  # noqa: F401, I001  # They add commands, in this order.
    from dracak.cli.options import app
    from dracak.cli.usage import without_language

    prepare_streams()
    warnings.formatwarning = lambda message, kind, *_where, **_line: (
        f"{kind.__name__}: " * (kind is not PassedOver) + f"{message}\n"
    )
    # Unwinding stops the workers, removes a half-written file and keeps a study's finished variants.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(_KILLED_BY_SIGNAL + number))
    # The arrays here are too small to repay BLAS threads, which take a while to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A mistake in --lang itself is told in the system's language.
    set_language(system_language())
    try:
        set_language(without_language(sys.argv[1:])[0])
        app(prog_name="dracak")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print(_("There is not enough memory for this; ask for fewer rows, or a smaller fight."), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(_("dracak cannot go on: {error}", error=error), file=sys.stderr)
        os._exit(1)  # A plain exit would try again to flush the stream that failed.
    except KeyboardInterrupt:
        sys.exit(_KILLED_BY_SIGNAL + signal.SIGINT)
