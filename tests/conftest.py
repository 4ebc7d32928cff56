import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["LANGUAGE"] = "en"  # Commands speak the system's language.
os.environ.setdefault("MPLBACKEND", "agg")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Studies keep their unfinished work here, not in the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("dracak.studies.journal.user_cache_path", lambda _name: folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder
