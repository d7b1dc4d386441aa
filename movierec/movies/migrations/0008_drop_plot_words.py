"""The model now takes a plot's words from the plot, so they need no rows."""

from django.db import migrations


def drop_words(apps, schema_editor):
    apps.get_model("movies", "MovieFeature").objects.filter(feature__kind="word").delete()
    apps.get_model("movies", "Feature").objects.filter(kind="word").delete()


class Migration(migrations.Migration):
    dependencies = [("movies", "0007_limits_and_digests"), ("ratings", "0003_likes_and_tags")]

    operations = [migrations.RunPython(drop_words, migrations.RunPython.noop)]
