from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("discovery", "0001_initial")]

    operations = [
        migrations.DeleteModel("Memo"),
        migrations.RenameModel("Survey", "CollectionBuild"),
        migrations.RenameModel("Collected", "CollectionFilm"),
        migrations.RemoveField("collection", "size"),
        migrations.AddField("answer", "half_stars", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("answer", "time", models.BigIntegerField(null=True)),
        migrations.AddField(
            "answer", "previous_half_stars", models.PositiveSmallIntegerField(null=True)
        ),
        migrations.AddField("answer", "previous_time", models.BigIntegerField(null=True)),
        migrations.AddField("answer", "previous_date_only", models.BooleanField(default=False)),
        migrations.AddField("answer", "was_on_watchlist", models.BooleanField(default=False)),
    ]
