from typing import Any

from django.conf import settings
from django.db import migrations


def replace_suspended_hosts(apps: Any, schema_editor: Any) -> None:
    memberships = apps.get_model("clubs", "Membership").objects.using(schema_editor.connection.alias)
    for host in list(memberships.filter(is_host=True, user__is_active=False)):
        others = memberships.filter(club=host.club_id, user__is_active=True)
        if successor := others.order_by("pk").first():
            memberships.filter(pk=host.pk).update(is_host=False)
            memberships.filter(pk=successor.pk).update(is_host=True)


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_nights_and_removed_films"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [migrations.RunPython(replace_suspended_hosts, migrations.RunPython.noop)]
