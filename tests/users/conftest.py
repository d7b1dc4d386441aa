import runpy

import pytest

import movierec.settings.accounts


@pytest.fixture
def configure(settings, monkeypatch):
    """Apply the account settings that the given environment variables lead to."""

    def from_environment(**variables):
        before = runpy.run_path(movierec.settings.accounts.__file__)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(movierec.settings.accounts.__file__).items():
            if name == "ACCOUNTS_APPS":
                added = [app for app in value if app not in before[name]]
                settings.INSTALLED_APPS = [*settings.INSTALLED_APPS, *added]
            elif name.isupper() and value != before.get(name):
                setattr(settings, name, value)

    return from_environment
