"""`python -m linklab`, for where the command is not on the PATH."""

import sys

from linklab.command import main

if __name__ == "__main__":
    sys.exit(main())
