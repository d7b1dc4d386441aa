import django.core.validators
import django.utils.timezone
import movierec.users.models
from django.db import migrations, models


def fold_usernames(apps, schema_editor):
    """Of two members whose names clash, the later one signs in by their exact name only."""
    users = apps.get_model("users", "User").objects
    owners = {}
    for pk, name in users.filter(is_member=True).order_by("pk").values_list("pk", "username"):
        owners.setdefault(movierec.users.models.fold_username(name), pk)
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE users_user SET folded_username = %s WHERE id = %s", list(owners.items())
        )


class Migration(migrations.Migration):

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        ('users', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='AccountDeletion',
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
                ('account_id', models.IntegerField()),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SiteSettings',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('private', models.BooleanField(default=False)),
            ],
        ),
        migrations.AlterModelManagers(
            name='user',
            managers=[
                ('objects', movierec.users.models.MemberManager()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='user',
            name='one_username_in_any_case',
        ),
        migrations.AddField(
            model_name='user',
            name='folded_username',
            field=models.TextField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name='user',
            name='username',
            field=models.CharField(error_messages={'unique': 'That username is taken.'}, max_length=150, unique=True, validators=[django.core.validators.RegexValidator('^\\w[\\w.@+-]*\\Z', 'Start with a letter or digit, and use only letters, digits and @ . + - _'), django.core.validators.RegexValidator('\\D', 'A username can’t be only digits.'), django.core.validators.MaxLengthValidator(40)], verbose_name='username'),
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.UniqueConstraint(fields=('folded_username',), name='one_folded_username'),
        ),
        migrations.RunPython(fold_usernames, migrations.RunPython.noop),
    ]
