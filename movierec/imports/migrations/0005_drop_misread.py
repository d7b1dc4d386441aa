from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('imports', '0004_lists'),
    ]

    operations = [
        migrations.RemoveField(
            model_name='import',
            name='misread',
        ),
        migrations.AlterField(
            model_name='import',
            name='source',
            field=models.CharField(blank=True, max_length=10),
        ),
    ]
