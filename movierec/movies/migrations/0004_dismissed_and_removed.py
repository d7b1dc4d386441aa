from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0003_outside_facts'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='RemovedMovie',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('imdb_id', models.PositiveIntegerField(null=True)),
                ('wikidata_id', models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name='movie',
            name='dismissed',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddIndex(
            model_name='movie',
            index=models.Index(fields=['listed', 'year'], name='movies_to_count'),
        ),
    ]
