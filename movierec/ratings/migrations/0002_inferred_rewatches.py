from django.db import migrations, models


def mark_rewatches(apps, schema_editor):
    viewings = apps.get_model("ratings", "Viewing").objects.using(schema_editor.connection.alias)
    earlier = viewings.filter(
        user=models.OuterRef("user"),
        movie=models.OuterRef("movie"),
        date__lt=models.OuterRef("date"),
    )
    viewings.filter(models.Exists(earlier)).update(rewatch=True, rewatch_inferred=True)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0001_initial")]

    operations = [
        migrations.AddField(
            "viewing", "rewatch_inferred", models.BooleanField(db_default=False, default=False)
        ),
        migrations.RunPython(mark_rewatches, migrations.RunPython.noop),
    ]
