import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0002_damped_mean'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='CatalogueVersion',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='MergedMovie',
            fields=[
                ('id', models.PositiveIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.RemoveIndex(
            model_name='movie',
            name='movies_by_ratings',
        ),
        migrations.AddField(
            model_name='movie',
            name='outside_rating',
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name='movie',
            name='votes',
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name='movie',
            name='corrected',
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name='movie',
            name='is_series',
            field=models.BooleanField(default=False, verbose_name='Series'),
        ),
        migrations.AddField(
            model_name='movie',
            name='main_source',
            field=models.CharField(blank=True, editable=False, max_length=20),
        ),
        migrations.AddField(
            model_name='movie',
            name='minimum_age',
            field=models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='Minimum age'),
        ),
        migrations.AddField(
            model_name='movie',
            name='rating_source',
            field=models.CharField(blank=True, editable=False, max_length=20),
        ),
        migrations.AddField(
            model_name='movie',
            name='release_date',
            field=models.DateField(blank=True, null=True, verbose_name='Release date'),
        ),
        migrations.AddField(
            model_name='movie',
            name='sources',
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name='movie',
            name='votes_source',
            field=models.CharField(blank=True, editable=False, max_length=20),
        ),
        migrations.AddField(
            model_name='movie',
            name='wikidata_id',
            field=models.PositiveIntegerField(blank=True, db_index=True, null=True, verbose_name='Wikidata id'),
        ),
        migrations.AddField(
            model_name='movie',
            name='wikipedia_article',
            field=models.CharField(blank=True, max_length=300, verbose_name='Wikipedia article'),
        ),
        migrations.AlterField(
            model_name='feature',
            name='kind',
            field=models.CharField(choices=[('genre', 'Genre'), ('director', 'Director'), ('writer', 'Writer'), ('cast', 'Cast'), ('keyword', 'Keyword'), ('decade', 'Decade'), ('country', 'Country'), ('word', 'Plot word')], max_length=10, verbose_name='Kind'),
        ),
        migrations.AddField(
            model_name='mergedmovie',
            name='movie',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='movies.movie'),
        ),
        migrations.AddField(
            model_name='movie',
            name='acclaim',
            field=models.GeneratedField(db_persist=True, expression=models.Case(models.When(rating_mean__isnull=False, then=django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(models.F('rating_mean'), '*', django.db.models.functions.comparison.Cast('rating_count', models.FloatField())), '+', django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.functions.comparison.Coalesce('outside_rating', 6.0), '/', models.Value(2)), '*', django.db.models.functions.comparison.Cast(django.db.models.functions.comparison.Coalesce('votes', 1000), models.FloatField())), '+', models.Value(15000.0)), '/', django.db.models.expressions.CombinedExpression(django.db.models.functions.comparison.Cast(django.db.models.functions.comparison.Coalesce('votes', 1000), models.FloatField()), '+', models.Value(5000))), '*', models.Value(20))), '/', django.db.models.expressions.CombinedExpression(django.db.models.functions.comparison.Cast('rating_count', models.FloatField()), '+', models.Value(20)))), models.When(outside_rating__isnull=False, then=django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.functions.comparison.Coalesce('outside_rating', 6.0), '/', models.Value(2)), '*', django.db.models.functions.comparison.Cast(django.db.models.functions.comparison.Coalesce('votes', 1000), models.FloatField())), '+', models.Value(15000.0)), '/', django.db.models.expressions.CombinedExpression(django.db.models.functions.comparison.Cast(django.db.models.functions.comparison.Coalesce('votes', 1000), models.FloatField()), '+', models.Value(5000)))), default=0.0, output_field=models.FloatField()), output_field=models.FloatField()),
        ),
        migrations.AddField(
            model_name='movie',
            name='popularity',
            field=models.GeneratedField(db_persist=True, expression=django.db.models.expressions.CombinedExpression(django.db.models.expressions.CombinedExpression(django.db.models.functions.comparison.Cast('rating_count', models.BigIntegerField()), '*', models.Value(5000)), '+', django.db.models.functions.comparison.Coalesce('votes', 0)), output_field=models.BigIntegerField()),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['-rating_count', '-popularity', 'id'], name='movies_most_rated'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['-popularity', 'id'], name='movies_by_popularity'),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['-acclaim', 'id'], name='movies_by_acclaim'),
        ),
    ]
