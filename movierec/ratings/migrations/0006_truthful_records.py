from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('ratings', '0005_count_public_ratings'),
    ]

    operations = [
        migrations.AddField(
            model_name='viewing',
            name='automatic',
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
