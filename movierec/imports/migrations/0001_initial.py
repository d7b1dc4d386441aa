import django.db.models.deletion
import django.utils.timezone
import movierec.imports.formats.entries
import movierec.imports.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('movies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Import',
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
                ('name', models.CharField(max_length=200)),
                ('language', models.CharField(max_length=10)),
                ('answers', models.JSONField(default=dict)),
                ('asked', models.CharField(blank=True, choices=[('scale', 'What are these ratings out of?'), ('date_order', 'Which comes first in these dates?'), ('meaning', 'What is this a list of?')], max_length=10)),
                ('doubt', models.TextField(blank=True)),
                ('undo', models.BooleanField(default=False)),
                ('source', models.CharField(blank=True, choices=[('letterboxd', 'Letterboxd'), ('imdb', 'IMDb'), ('movielens', 'MovieLens'), ('trakt', 'Trakt'), ('criticker', 'Criticker'), ('movierec', 'movierec'), ('sheet', 'Spreadsheet')], max_length=10)),
                ('scale', models.PositiveSmallIntegerField(null=True)),
                ('totals', models.JSONField(default=dict)),
                ('unused', models.JSONField(default=list)),
                ('muted', models.JSONField(default=list)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='imports.import')),
                ('content', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='ImportRow',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.CharField(max_length=200)),
                ('line', models.PositiveIntegerField()),
                ('key', models.TextField()),
                ('title', models.CharField(blank=True, max_length=300)),
                ('original_title', models.CharField(blank=True, max_length=300)),
                ('year', models.PositiveSmallIntegerField(null=True)),
                ('imdb_id', models.PositiveIntegerField(null=True)),
                ('tmdb_id', models.PositiveIntegerField(null=True)),
                ('said', movierec.imports.models.SaidField(default=movierec.imports.formats.entries.Said)),
                ('outcome', models.CharField(choices=[('matched', 'Matched'), ('added', 'Added'), ('ambiguous', 'To settle'), ('skipped', 'Skipped')], max_length=9)),
                ('note', models.CharField(blank=True, choices=[('not_a_film', 'This is television or something else that is not a film.'), ('unknown_type', 'We can’t tell whether this is a film.'), ('bad_row', 'This row can’t be read.'), ('bad_file', 'This file can’t be read.'), ('no_title', 'This row has no title.'), ('no_rating', 'This row has no rating.'), ('bad_rating', 'This rating can’t be read, or is not on the scale.'), ('bad_year', 'This year can’t be read.'), ('bad_date', 'A date can’t be read or lies in the future, so it was left out.'), ('repeated', 'The file rates this film more than once. The last rating counts.'), ('namesake', 'The file has another film with this title and year.'), ('kept', 'Your rating here was kept, since the one in the file is no newer.'), ('left_out', 'You left this one out.')], max_length=12)),
                ('detail', models.CharField(blank=True, max_length=300)),
                ('candidates', models.JSONField(default=list)),
                ('loose', models.BooleanField(default=False)),
                ('wrote', movierec.imports.models.SaidField(default=movierec.imports.formats.entries.Said)),
                ('replaced', movierec.imports.models.SaidField(default=movierec.imports.formats.entries.Said)),
                ('job', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rows', to='imports.import')),
                ('movie', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='movies.movie')),
            ],
            options={
                'indexes': [models.Index(fields=['job', 'outcome', '-loose', 'id'], name='import_report')],
            },
        ),
    ]
