import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('movies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='movie',
            name='brought_by',
            field=models.ManyToManyField(editable=False, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='moviefeature',
            name='feature',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='movies.feature'),
        ),
        migrations.AddField(
            model_name='moviefeature',
            name='movie',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='movies.movie'),
        ),
        migrations.AddField(
            model_name='movie',
            name='features',
            field=models.ManyToManyField(related_name='movies', through='movies.MovieFeature', to='movies.feature'),
        ),
        migrations.AddConstraint(
            model_name='moviefeature',
            constraint=models.UniqueConstraint(fields=('movie', 'feature'), name='a_feature_once_a_movie'),
        ),
    ]
