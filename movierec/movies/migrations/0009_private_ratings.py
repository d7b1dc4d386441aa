from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0008_drop_plot_words'),
    ]

    operations = [
        migrations.AddField(
            model_name='movie',
            name='tally',
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name='movie',
            name='uncounted_ratings',
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
    ]
