from django.db import migrations


def make_private(apps, schema_editor):
    limited = apps.get_model("users", "User").objects.filter(age_limit__isnull=False)
    if limited.filter(is_member=True).exists():
        site = apps.get_model("users", "SiteSettings")
        site.objects.update_or_create(pk=1, defaults={"private": True})


def drop_drafts(apps, schema_editor):
    """A draft of an earlier release may hold a password."""
    from django.contrib.sessions.backends.db import SessionStore

    store = SessionStore()
    for session in apps.get_model("sessions", "Session").objects.iterator():
        data = store.decode(session.session_data)
        if data.pop("draft", None) is not None:
            session.session_data = store.encode(data)
            session.save()


class Migration(migrations.Migration):
    dependencies = [("users", "0003_age_limit"), ("sessions", "0001_initial")]
    operations = [
        migrations.RunPython(make_private, migrations.RunPython.noop),
        migrations.RunPython(drop_drafts, migrations.RunPython.noop),
    ]
