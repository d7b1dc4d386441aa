import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('users', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='StoredList',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='stored_list', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('run_id', models.PositiveIntegerField()),
                ('taste_version', models.PositiveIntegerField()),
                ('films', models.BinaryField()),
                ('details', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='TrainingRun',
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
                ('model_name', models.CharField(default='hybrid', max_length=40)),
                ('trigger', models.CharField(choices=[('schedule', 'Schedule'), ('admin', 'Admin'), ('command', 'Command')], max_length=8)),
                ('goes_live', models.BooleanField(default=True)),
                ('may_tune', models.BooleanField(default=True)),
                ('census', models.JSONField(default=dict)),
                ('data_at', models.DateTimeField(null=True)),
                ('tuning', models.JSONField(null=True)),
                ('tuned_on', models.JSONField(null=True)),
                ('seconds', models.JSONField(default=list)),
                ('ndcg', models.FloatField(null=True)),
                ('coverage', models.FloatField(null=True)),
                ('ndcg_by_rater', models.JSONField(null=True)),
                ('held_back', models.BooleanField(default=False)),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('manifest', models.JSONField(null=True)),
                ('damaged', models.BooleanField(default=False)),
                ('role', models.CharField(choices=[('live', 'Live'), ('challenger', 'Challenger')], max_length=10, null=True, unique=True)),
                ('slot', models.BooleanField(default=True)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('state__in', ['queued', 'running'])), fields=('slot',), name='one_run_at_a_time')],
            },
        ),
    ]
