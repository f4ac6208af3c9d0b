"""`python -m saga_gui` is the `saga` command."""

import sys

from saga_gui.cli import main

if __name__ == "__main__":  # a spawned worker imports this module too
    sys.exit(main())
