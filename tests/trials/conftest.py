"""Trials on real parts that are too slow to install for every run. `make trials` runs them."""

from tests.browser.conftest import browser, console_errors, open_browser  # noqa: F401
from tests.processes.conftest import site  # noqa: F401
