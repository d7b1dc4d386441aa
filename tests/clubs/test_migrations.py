from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from movierec.users.models import User


def test_a_host_who_was_suspended_before_the_upgrade_is_replaced(host, guest):
    User.objects.filter(pk=host.user_id).update(is_active=False)
    migration = import_module("movierec.clubs.migrations.0003_replace_suspended_hosts")
    migration.replace_suspended_hosts(apps, SimpleNamespace(connection=connection))
    assert host.club.memberships.get(is_host=True) == guest
