import django.db.models.deletion
import movierec.imports.formats.entries
import movierec.imports.models
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('imports', '0001_initial'),
    ]

    operations = [
        migrations.RenameField('importrow', 'said', 'activity'),
        migrations.RenameField('importrow', 'wrote', 'saved'),
        migrations.AddField(
            model_name='import',
            name='misread',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='import',
            name='overwrite',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='import',
            name='unused_columns',
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name='import',
            name='source',
            field=models.CharField(blank=True, choices=[('letterboxd', 'Letterboxd'), ('imdb', 'IMDb'), ('movielens', 'MovieLens'), ('trakt', 'Trakt'), ('criticker', 'Criticker'), ('netflix', 'Netflix'), ('tmdb', 'TMDB'), ('simkl', 'Simkl'), ('yamtrack', 'Yamtrack'), ('jellyfin', 'Jellyfin'), ('emby', 'Emby'), ('plex', 'Plex'), ('movierec', 'movierec'), ('sheet', 'Spreadsheet')], max_length=10),
        ),
        migrations.AlterField(
            model_name='importrow',
            name='activity',
            field=movierec.imports.models.ActivityField(default=movierec.imports.formats.entries.Activity),
        ),
        migrations.AlterField(
            model_name='importrow',
            name='note',
            field=models.CharField(blank=True, choices=[('not_a_film', 'This is television or something else that is not a film.'), ('unknown_type', 'We can’t tell whether this is a film.'), ('episode', 'This looks like an episode of a series.'), ('unfinished', 'The file says that you haven’t finished this film.'), ('unknown_id', 'The catalogue has no film with this id.'), ('bad_row', 'This row can’t be read.'), ('bad_file', 'This file can’t be read.'), ('no_title', 'This row has no title.'), ('no_rating', 'This row has no rating.'), ('bad_rating', 'This rating can’t be read, or is not on the scale.'), ('bad_year', 'This year can’t be read.'), ('bad_date', 'A date can’t be read or lies in the future, so it was left out.'), ('repeated', 'The file rates this film more than once. The last rating counts.'), ('namesake', 'The file has another film with this title and year.'), ('kept', 'Your rating here was kept, since the one in the file is no newer.'), ('rating_day', 'This date is the day of your rating, so it adds no diary entry.'), ('left_out', 'You left this one out.')], max_length=12),
        ),
        migrations.AlterField(
            model_name='importrow',
            name='replaced',
            field=movierec.imports.models.ActivityField(default=movierec.imports.formats.entries.Activity),
        ),
        migrations.AlterField(
            model_name='importrow',
            name='saved',
            field=movierec.imports.models.ActivityField(default=movierec.imports.formats.entries.Activity),
        ),
        migrations.CreateModel(
            name='PendingBatch',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entries', models.JSONField(default=list)),
                ('muted', models.JSONField(default=list)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pending', to='imports.import')),
            ],
        ),
    ]
