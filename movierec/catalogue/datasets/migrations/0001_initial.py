import django.db.models.deletion
import django.utils.timezone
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
            name='Dataset',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True)),
                ('film_count', models.PositiveIntegerField(default=0)),
                ('rater_count', models.PositiveIntegerField(default=0)),
                ('rating_count', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('imported_at', models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='DatasetJob',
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
                ('action', models.CharField(choices=[('load', 'Load'), ('remove', 'Remove')], max_length=6)),
                ('name', models.CharField(max_length=60)),
                ('keep_films', models.BooleanField(default=False)),
                ('lane', models.PositiveSmallIntegerField(default=0, editable=False)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('state__in', ['queued', 'running'])), fields=('lane',), name='one_dataset_job_at_a_time')],
            },
        ),
        migrations.CreateModel(
            name='DatasetFilm',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source_id', models.BigIntegerField()),
                ('brought', models.BooleanField(default=True)),
                ('dataset', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='films', to='datasets.dataset')),
                ('movie', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='dataset_ids', to='movies.movie')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('dataset', 'source_id'), name='one_film_an_id')],
            },
        ),
        migrations.CreateModel(
            name='DatasetRater',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source_id', models.BigIntegerField()),
                ('dataset', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='raters', to='datasets.dataset')),
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='dataset_id', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('dataset', 'source_id'), name='one_rater_an_id')],
            },
        ),
    ]
