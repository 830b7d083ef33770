"""What the measurements were made on."""

import platform
import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

from joblib import cpu_count
from threadpoolctl import threadpool_info

from . import r_peers

PACKAGES = ["NumPy", "SciPy", "numba", "pandas", "scikit-learn", "statsmodels"]


def describe() -> str:
    """The date, processor and versions, and nothing that names the machine or its user."""
    software = [f"Python {platform.python_version()}"]
    software += [f"{name} {version(name)}" for name in PACKAGES]
    blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    names = ("internal_api", "version", "architecture")  # the last is the kernel that it chose
    software += sorted({" ".join(pool[name] for name in names if pool.get(name)) for pool in blas})
    in_r = {"R": "base", "glmnet": "glmnet", "ranger": "ranger"}
    software += [f"{name} {v}" for name, package in in_r.items() if (v := r_peers.version(package))]
    return (
        f"Measured on {date.today()}, on {cpu_count()} cores of {_processor()} "
        f"({platform.system()}, {platform.machine()}), with {', '.join(software)}."
    )


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else []
    return names[0] if names else platform.processor()
