from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0009_private_ratings'),
    ]

    operations = [
        migrations.AddField(
            model_name='movie',
            name='filled',
            field=models.JSONField(default=list, editable=False),
        ),
    ]
