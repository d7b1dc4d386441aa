from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('enrichment', '0002_catalogue_loads'),
    ]

    operations = [
        migrations.AddField(
            model_name='enrichmentjob',
            name='batch',
            field=models.PositiveSmallIntegerField(default=100),
        ),
        migrations.AddField(
            model_name='enrichmentjob',
            name='endpoint',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='service',
            name='rests',
            field=models.JSONField(default=dict),
        ),
    ]
