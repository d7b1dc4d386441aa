from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0011_asking'),
    ]

    operations = [
        migrations.AddField(
            model_name='movie',
            name='wikipedia_poster',
            field=models.CharField(blank=True, db_default='', default='', editable=False, max_length=13),
        ),
    ]
