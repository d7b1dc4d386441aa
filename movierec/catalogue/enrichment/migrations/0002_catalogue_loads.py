import django.core.serializers.json
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('enrichment', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='enrichmentjob',
            name='next_range',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='enrichmentjob',
            name='request_count',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='service',
            name='weekly',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='enrichmentjob',
            name='kind',
            field=models.CharField(choices=[('wikidata', 'Catalogue from Wikidata'), ('imdb', 'Catalogue from IMDb'), ('facts', 'Facts from Wikidata'), ('releases', 'Notable releases'), ('search', 'Search on Wikidata'), ('artwork', 'Posters and plots from TMDB')], max_length=8),
        ),
        migrations.AlterField(
            model_name='enrichmentjob',
            name='results',
            field=models.JSONField(default=list, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.AlterField(
            model_name='service',
            name='name',
            field=models.CharField(choices=[('wikidata', 'Wikidata'), ('tmdb', 'TMDB'), ('imdb', 'IMDb')], max_length=8, primary_key=True, serialize=False),
        ),
    ]
