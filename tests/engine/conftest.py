import ctypes
import os
from concurrent.futures import ProcessPoolExecutor

import pytest
from hypothesis import HealthCheck, settings

UNDER_WINE = os.name == "nt" and hasattr(ctypes.cdll.ntdll, "wine_get_version")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=20 if UNDER_WINE else 60,  # emulation is about five times as slow
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=UNDER_WINE)
def no_process_pools(monkeypatch):
    monkeypatch.setattr(ProcessPoolExecutor, "__init__", lambda *_, **__: pytest.skip("Process pools hang in Wine"))
