import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('libraries', '0003_unidentified_copies'),
        ('mediaservers', '0002_unsettled_events'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='delivery',
            name='item',
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name='hook',
            name='last_result',
            field=models.CharField(blank=True, choices=[('viewing', 'A viewing was logged.'), ('seen', 'It is marked as seen.'), ('unidentified', 'It was left out: it has no IMDb or TMDB id, and we don’t know it.'), ('rating', 'A rating was taken in.'), ('unsettled', 'We couldn’t tell which film it was. Settle it under Import.'), ('repeated', 'We had it already.'), ('ignored', 'It was ignored, since it was not a finished film or a rating.'), ('someone_else', 'It was ignored, since it was someone else’s.'), ('whose', 'It was ignored, since we can’t tell which user is you. Give your name below.'), ('unreadable', 'It couldn’t be read. Check the webhook’s settings.'), ('too_large', 'It was refused, since it was too large.')], max_length=12),
        ),
        migrations.CreateModel(
            name='LeftPlaylist',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('account_remote_id', models.CharField(max_length=100)),
                ('playlist_id', models.CharField(max_length=100)),
                ('server', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='libraries.server')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
    ]
