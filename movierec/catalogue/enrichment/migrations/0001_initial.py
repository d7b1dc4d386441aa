import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('movies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Lookup',
            fields=[
                ('movie', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='lookup', serialize=False, to='movies.movie')),
                ('item', models.CharField(blank=True, max_length=20)),
                ('imdb_id', models.PositiveIntegerField(default=0)),
                ('asked_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Service',
            fields=[
                ('name', models.CharField(choices=[('wikidata', 'Wikidata'), ('tmdb', 'TMDB')], max_length=8, primary_key=True, serialize=False)),
                ('on', models.BooleanField(default=False)),
                ('credential', models.CharField(blank=True, max_length=500)),
                ('resting_until', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='EnrichmentJob',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=9)),
                ('stage', models.CharField(blank=True, max_length=100)),
                ('progress', models.FloatField(default=0)),
                ('error', models.TextField(blank=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('started_at', models.DateTimeField(blank=True, null=True)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('heartbeat_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(choices=[('facts', 'Facts from Wikidata'), ('releases', 'Notable releases'), ('search', 'Search on Wikidata'), ('artwork', 'Posters and plots from TMDB')], max_length=8)),
                ('query', models.CharField(blank=True, max_length=200)),
                ('year_from', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('year_to', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('next_year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('waiting', models.JSONField(default=list)),
                ('looked_at', models.PositiveIntegerField(default=0)),
                ('found', models.PositiveIntegerField(default=0)),
                ('results', models.JSONField(default=list)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('state__in', ['queued', 'running'])), fields=('kind',), name='one_enrichment_job_of_a_kind')],
            },
        ),
    ]
