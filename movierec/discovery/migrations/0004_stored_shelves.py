import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('discovery', '0003_rebuild_collections'),
        ('users', '0002_usernames_deletions_and_site_settings'),
    ]

    operations = [
        migrations.CreateModel(
            name='StoredShelves',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('freshness_key', models.CharField(max_length=64)),
                ('shelves', models.JSONField()),
            ],
        ),
    ]
