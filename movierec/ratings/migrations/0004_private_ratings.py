from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('ratings', '0003_likes_and_tags'),
    ]

    operations = [
        migrations.AddField(
            model_name='rating',
            name='private',
            field=models.BooleanField(db_default=False),
        ),
    ]
