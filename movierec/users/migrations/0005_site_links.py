import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('users', '0004_private_under_age_limits'),
    ]

    operations = [
        migrations.AddField(
            model_name='sitesettings',
            name='checklist_hidden',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='sitesettings',
            name='country',
            field=models.CharField(blank=True, max_length=2, validators=[django.core.validators.RegexValidator('^[A-Z]{2}\\Z')]),
        ),
        migrations.AddField(
            model_name='sitesettings',
            name='letterboxd_feeds',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='sitesettings',
            name='seerr_url',
            field=models.CharField(blank=True, max_length=300, validators=[django.core.validators.RegexValidator('(?i)^https?://[^\\s/?#@\\x00]+(/[^\\s?#\\x00]*)?\\Z', 'Give an address that starts with http:// or https://.')]),
        ),
    ]
