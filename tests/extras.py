"""For the tests of optional packages."""

import os
from importlib import import_module

import pytest


def need(package):
    """Skip if an extra is missing, except in CI, where that is a failure."""
    if os.environ.get("CI"):
        return import_module(package)
    return pytest.importorskip(package, reason=f"the extra that brings {package} is not installed")
