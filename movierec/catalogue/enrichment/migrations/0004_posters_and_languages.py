import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('enrichment', '0003_truthful_records'),
        ('movies', '0012_wikipedia_poster'),
    ]

    operations = [
        migrations.CreateModel(
            name='LeadImage',
            fields=[
                ('movie', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='movies.movie')),
                ('article', models.TextField()),
                ('size', models.PositiveIntegerField()),
                ('asked_at', models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name='service',
            name='languages',
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name='enrichmentjob',
            name='kind',
            field=models.CharField(choices=[('wikidata', 'Catalogue from Wikidata'), ('imdb', 'Catalogue from IMDb'), ('facts', 'Facts from Wikidata'), ('releases', 'Notable releases'), ('search', 'Search on Wikidata'), ('artwork', 'Posters and plots from TMDB'), ('posters', 'Posters from Wikipedia')], max_length=8),
        ),
        migrations.AlterField(
            model_name='service',
            name='name',
            field=models.CharField(choices=[('wikidata', 'Wikidata'), ('tmdb', 'TMDB'), ('imdb', 'IMDb'), ('wikipedia', 'Wikipedia')], max_length=9, primary_key=True, serialize=False),
        ),
    ]
