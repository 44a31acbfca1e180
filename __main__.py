"""`python -m life3d` is the `life3d` command."""

import sys

from .cli import main

sys.exit(main())
