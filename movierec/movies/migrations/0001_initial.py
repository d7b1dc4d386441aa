import django.db.models.deletion
import django.utils.timezone
import movierec.movies.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Feature',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('genre', 'Genre'), ('director', 'Director'), ('cast', 'Cast'), ('keyword', 'Keyword'), ('decade', 'Decade'), ('country', 'Country'), ('word', 'Plot word')], max_length=10, verbose_name='Kind')),
                ('name', models.CharField(max_length=200, verbose_name='Name')),
                ('film_count', models.PositiveIntegerField(default=0, editable=False, verbose_name='Films')),
                ('search_text', models.TextField(blank=True, editable=False)),
            ],
            options={
                'verbose_name': 'feature',
                'verbose_name_plural': 'features',
                'indexes': [models.Index(fields=['-film_count', 'id'], name='features_by_films'), models.Index(fields=['kind', '-film_count', 'id'], name='a_kind_by_films')],
                'constraints': [models.UniqueConstraint(fields=('kind', 'name'), name='one_feature_a_name')],
            },
        ),
        migrations.CreateModel(
            name='Movie',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=300, verbose_name='Title')),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='Year')),
                ('runtime', models.PositiveSmallIntegerField(blank=True, help_text='In minutes', null=True, verbose_name='Runtime')),
                ('plot', models.TextField(blank=True, verbose_name='Plot')),
                ('imdb_id', models.PositiveIntegerField(blank=True, db_index=True, null=True, verbose_name='IMDb id')),
                ('tmdb_id', models.PositiveIntegerField(blank=True, db_index=True, null=True, verbose_name='TMDB id')),
                ('genres', models.JSONField(default=list, editable=False)),
                ('sort_key', movierec.movies.models.KeyField(blank=True, editable=False, max_length=100)),
                ('search_text', models.TextField(blank=True, editable=False)),
                ('tmdb_poster', models.CharField(blank=True, editable=False, max_length=100)),
                ('tmdb_plot', models.TextField(blank=True, editable=False)),
                ('tmdb_fetched_at', models.DateTimeField(editable=False, null=True)),
                ('listed', models.BooleanField(default=True, verbose_name='Listed')),
                ('rating_count', models.PositiveIntegerField(default=0, editable=False, verbose_name='Ratings')),
                ('rating_mean', models.FloatField(editable=False, null=True)),
                ('histogram', models.JSONField(default=list, editable=False)),
                ('esteem', models.FloatField(default=0, editable=False)),
                ('added_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('changed_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False)),
                ('brought_by', models.ManyToManyField(editable=False, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'film',
                'verbose_name_plural': 'films',
            },
        ),
        migrations.CreateModel(
            name='MovieFeature',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField(default=0)),
                ('feature', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='movies.feature')),
                ('movie', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='movies.movie')),
            ],
        ),
        migrations.AddField(
            model_name='movie',
            name='features',
            field=models.ManyToManyField(related_name='movies', through='movies.MovieFeature', to='movies.feature'),
        ),
        migrations.CreateModel(
            name='MovieWord',
            fields=[
                ('pk', models.CompositePrimaryKey('word', 'movie_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('word', movierec.movies.models.KeyField(max_length=30)),
                ('movie', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='movies.movie')),
            ],
        ),
        migrations.CreateModel(
            name='PersonWord',
            fields=[
                ('pk', models.CompositePrimaryKey('word', 'feature_id', blank=True, editable=False, primary_key=True, serialize=False)),
                ('word', movierec.movies.models.KeyField(max_length=30)),
                ('feature', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='movies.feature')),
            ],
        ),
        migrations.CreateModel(
            name='Title',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(max_length=300)),
                ('key', movierec.movies.models.KeyField(max_length=100)),
                ('main', models.BooleanField(default=False)),
                ('movie', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='titles', to='movies.movie')),
            ],
        ),
        migrations.AddConstraint(
            model_name='moviefeature',
            constraint=models.UniqueConstraint(fields=('movie', 'feature'), name='a_feature_once_a_movie'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['-rating_count', 'id'], name='movies_by_ratings'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['-esteem', 'id'], name='movies_by_esteem'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['sort_key', 'id'], name='movies_by_title'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(models.OrderBy(models.Func('year', output_field=models.IntegerField(), template='COALESCE(%(expressions)s, 0)'), descending=True), models.F('id'), name='movies_newest_first'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(models.OrderBy(models.Func('year', output_field=models.IntegerField(), template='COALESCE(%(expressions)s, 9999)')), models.F('id'), name='movies_oldest_first'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(condition=models.Q(('listed', False)), fields=['id'], name='unlisted_movies'),
        ),
        migrations.AddIndex(
            model_name='title',
            index=models.Index(fields=['key', 'movie'], name='titles_by_key'),
        ),
    ]
