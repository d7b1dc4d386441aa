from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('users', '0002_usernames_deletions_and_site_settings'),
    ]

    operations = [
        migrations.AddField(
            model_name='user',
            name='age_limit',
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
    ]
