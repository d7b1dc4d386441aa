import datetime
import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0006_server_poster'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='feature',
            name='a_kind_by_films',
        ),
        migrations.RemoveIndex(
            model_name='movie',
            name='movies_by_damped_mean',
        ),
        migrations.RemoveField(
            model_name='movie',
            name='damped_mean',
        ),
        migrations.AddField(
            model_name='movie',
            name='source_digest',
            field=models.BigIntegerField(db_index=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name='removedmovie',
            name='title_key',
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name='removedmovie',
            name='year',
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name='feature',
            name='kind',
            field=models.CharField(choices=[('genre', 'Genre'), ('director', 'Director'), ('writer', 'Writer'), ('cast', 'Cast'), ('keyword', 'Keyword'), ('decade', 'Decade'), ('country', 'Country')], max_length=10, verbose_name='Kind'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='imdb_id',
            field=models.PositiveIntegerField(blank=True, db_index=True, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(2147483647)], verbose_name='IMDb id'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='minimum_age',
            field=models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(21)], verbose_name='Minimum age'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='plot',
            field=models.TextField(blank=True, max_length=10000, verbose_name='Plot'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='release_date',
            field=models.DateField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(datetime.date(1870, 1, 1)), django.core.validators.MaxValueValidator(datetime.date(2100, 12, 31))], verbose_name='Release date'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='runtime',
            field=models.PositiveSmallIntegerField(blank=True, help_text='In minutes', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(30000)], verbose_name='Runtime'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='tmdb_id',
            field=models.PositiveIntegerField(blank=True, db_index=True, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(2147483647)], verbose_name='TMDB id'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='wikidata_id',
            field=models.PositiveIntegerField(blank=True, db_index=True, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(2147483647)], verbose_name='Wikidata id'),
        ),
        migrations.AlterField(
            model_name='movie',
            name='year',
            field=models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(1870), django.core.validators.MaxValueValidator(2100)], verbose_name='Year'),
        ),
        migrations.AlterField(
            model_name='personword',
            name='feature',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='movies.feature'),
        ),
    ]
