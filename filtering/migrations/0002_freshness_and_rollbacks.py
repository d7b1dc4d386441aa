from django.db import migrations, models
from django.db.models import F, Q


def carry_over(apps, schema_editor):
    """Keep each member's list, but not its reasons, which held names in place of ids."""
    apps.get_model("filtering", "StoredList").objects.update(details={})
    went_live = Q(role="live") | Q(state="done", goes_live=True, held_back=False)
    apps.get_model("filtering", "TrainingRun").objects.filter(went_live).update(
        live_at=F("created_at")
    )


class Migration(migrations.Migration):
    dependencies = [("filtering", "0001_initial")]

    operations = [
        migrations.AddField("storedlist", "catalogue_version", models.BigIntegerField(null=True)),
        migrations.AddField("storedlist", "history_use", models.JSONField(null=True)),
        migrations.AddField("trainingrun", "data_removed", models.BooleanField(default=False)),
        migrations.AddField("trainingrun", "live_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "trainingrun", "measure_attempts", models.PositiveSmallIntegerField(default=0)
        ),
        migrations.AddField("trainingrun", "tested_from", models.BigIntegerField(null=True)),
        migrations.RunPython(carry_over, migrations.RunPython.noop),
    ]
