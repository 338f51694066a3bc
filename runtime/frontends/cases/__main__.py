"""What `belay test` runs."""

import sys

from belay_cases.command import main

sys.exit(main(sys.argv[1:]))
