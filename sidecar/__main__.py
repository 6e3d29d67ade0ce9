"""The `woundkeeper` command."""

import gc
import sys

from sidecar import log, terminal
from sidecar.cli import application
from sidecar.errors import Trouble


def main() -> None:
    """Run the command line. `Trouble` ends it with a sentence, never a traceback."""
    gc.set_threshold(100_000, 3, 3)  # More objects than a start makes, next to none of which are garbage.
    terminal.guard()
    log.include_libraries()
    try:
        application(sys.argv[1:])(prog_name="woundkeeper")
    except Trouble as trouble:
        sys.exit(str(trouble))
    except OSError as error:
        if not error.filename:
            raise
        sys.exit(f"Woundkeeper cannot use {error.filename}: {error.strerror}.")


if __name__ == "__main__":
    main()
