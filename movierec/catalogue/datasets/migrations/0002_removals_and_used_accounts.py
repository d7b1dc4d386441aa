from typing import Any

from django.db import migrations, models


def fill_in(apps: Any, schema_editor: Any) -> None:
    # One import raises a rater's taste version once, so any other version counts as used.
    raters = apps.get_model("datasets", "DatasetRater").objects
    raters.filter(user__is_member=True).update(taste_version=1)

    loaded = apps.get_model("datasets", "Dataset").objects.values("name")
    removals = apps.get_model("datasets", "DatasetJob").objects.filter(action="remove")
    for name in set(removals.exclude(name__in=loaded).values_list("name", flat=True)):
        apps.get_model("datasets", "RemovedDataset").objects.create(name=name)


class Migration(migrations.Migration):

    dependencies = [
        ('datasets', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='RemovedDataset',
            fields=[
                ('name', models.CharField(max_length=60, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name='datasetrater',
            name='taste_version',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
