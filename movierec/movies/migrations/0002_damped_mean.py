from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("movies", "0001_initial")]

    operations = [
        migrations.RemoveIndex("movie", "movies_by_esteem"),
        migrations.RenameField("movie", "esteem", "damped_mean"),
        migrations.AddIndex(
            "movie", models.Index(fields=["-damped_mean", "id"], name="movies_by_damped_mean")
        ),
    ]
