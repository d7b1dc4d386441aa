import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0004_dismissed_and_removed'),
    ]

    operations = [
        migrations.AlterField(
            model_name='moviefeature',
            name='feature',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='movies.feature'),
        ),
        migrations.AddIndex(
            model_name='moviefeature',
            index=models.Index(fields=['feature', 'movie'], name='movies_of_a_feature'),
        ),
    ]
