"""Count what each stored import saved, and find Criticker files that were read out of 100."""

from collections import Counter

from django.db import migrations


def recount(apps, schema_editor):
    imports = apps.get_model("imports", "Import").objects.using(schema_editor.connection.alias)
    for job in imports.all():
        totals, half_stars = Counter(), Counter()
        for activity, saved in job.rows.values_list("activity", "saved").iterator():
            totals += saved.counts()
            if activity.score:
                half_stars[activity.score.half_stars] += 1
        job.totals = dict(totals)
        # A score of up to 10, read out of 100, became half a star.
        mostly_half_a_star = half_stars[1] > half_stars.total() / 2
        job.misread = job.source == "criticker" and mostly_half_a_star and not job.undo
        job.save(update_fields=["totals", "misread"])


class Migration(migrations.Migration):
    dependencies = [("imports", "0002_pending_batches")]

    operations = [migrations.RunPython(recount, migrations.RunPython.noop)]
