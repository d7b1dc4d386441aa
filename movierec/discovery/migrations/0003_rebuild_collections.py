from typing import Any

from django.db import migrations


def rebuild_collections(apps: Any, schema_editor: Any) -> None:
    """Queue the last build again. The old collections stay readable until a worker has run it."""
    database = schema_editor.connection.alias
    for collection in apps.get_model("discovery", "Collection").objects.using(database):
        parts = collection.name_parts
        parts.pop("film", None)
        if not parts.pop("blended", False):
            parts["genres"] = parts.get("genres", [])[:1]
        collection.save()
    builds = apps.get_model("discovery", "CollectionBuild").objects.using(database)
    builds.filter(state="done").update(state="queued", attempts=0, finished_at=None)


class Migration(migrations.Migration):
    dependencies = [("discovery", "0002_undo_and_fitting_collections")]

    operations = [migrations.RunPython(rebuild_collections, migrations.RunPython.noop)]
