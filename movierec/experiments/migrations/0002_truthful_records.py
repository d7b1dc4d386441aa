from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('experiments', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='impression',
            name='taken',
            field=models.BooleanField(default=False),
        ),
    ]
