from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('lists', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='namedlist',
            name='arranged',
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
