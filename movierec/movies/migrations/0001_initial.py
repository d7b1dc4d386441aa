import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Movie',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=300)),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('runtime', models.PositiveSmallIntegerField(blank=True, help_text='In minutes', null=True)),
                ('plot', models.TextField(blank=True)),
                ('imdb_id', models.PositiveIntegerField(blank=True, db_index=True, null=True)),
                ('tmdb_id', models.PositiveIntegerField(blank=True, db_index=True, null=True)),
                ('genres', models.JSONField(default=list, editable=False)),
                ('listed', models.BooleanField(default=True)),
                ('rating_count', models.PositiveIntegerField(default=0, editable=False)),
                ('rating_mean', models.FloatField(editable=False, null=True)),
                ('histogram', models.JSONField(default=list, editable=False)),
                ('esteem', models.FloatField(default=0, editable=False)),
                ('added_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('changed_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name='MovieFeature',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Feature',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('genre', 'Genre'), ('director', 'Director'), ('cast', 'Cast'), ('keyword', 'Keyword'), ('decade', 'Decade'), ('country', 'Country'), ('word', 'Plot word')], max_length=10)),
                ('name', models.CharField(max_length=200)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('kind', 'name'), name='one_feature_a_name')],
            },
        ),
    ]
