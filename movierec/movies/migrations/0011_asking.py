from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('movies', '0010_truthful_records'),
    ]

    operations = [
        migrations.AlterField(
            model_name='feature',
            name='kind',
            field=models.CharField(choices=[('genre', 'Genre'), ('director', 'Director'), ('writer', 'Writer'), ('cast', 'Cast'), ('keyword', 'Keyword'), ('decade', 'Decade'), ('country', 'Country'), ('language', 'Language'), ('studio', 'Studio'), ('series', 'Film series'), ('setting', 'Setting')], max_length=10, verbose_name='Kind'),
        ),
    ]
