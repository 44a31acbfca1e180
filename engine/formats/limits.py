"""How much a file may hold. Each reader checks before it allocates."""

from ..errors import LifeError

MAX_BYTES = 2**28  # after unzipping
MAX_CELLS = 20_000_000


def check_population(cells: float) -> None:
    if cells > MAX_CELLS:
        count = f"{cells:,.0f}" if cells < 1e15 else "over 10^15"
        raise LifeError(f"The pattern has {count} cells, and the limit for a file is {MAX_CELLS:,}")
