from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('imports', '0005_drop_misread'),
    ]

    operations = [
        migrations.AddField(
            model_name='import',
            name='preview',
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name='import',
            name='asked',
            field=models.CharField(blank=True, choices=[('scale', 'What are these ratings out of?'), ('date_order', 'Which comes first in these dates?'), ('meaning', 'What is this a list of?'), ('profile', 'Which profile is yours?'), ('columns', 'What does each column hold?')], max_length=10),
        ),
        migrations.AlterField(
            model_name='importrow',
            name='note',
            field=models.CharField(blank=True, choices=[('not_a_film', 'This is television or something else that is not a film.'), ('unknown_type', 'We can’t tell whether this is a film.'), ('episode', 'This looks like an episode of a series.'), ('unfinished', 'The file says that you haven’t finished this film.'), ('unknown_id', 'The catalogue has no film with this id.'), ('bad_row', 'This row can’t be read.'), ('bad_file', 'This file can’t be read.'), ('no_title', 'This row has no title.'), ('no_rating', 'This row has no rating.'), ('bad_rating', 'This rating can’t be read, or is not on the scale.'), ('bad_year', 'This year can’t be read.'), ('bad_date', 'A date can’t be read or lies in the future, so it was left out.'), ('repeated', 'The file rates this film more than once. The last rating counts.'), ('namesake', 'The file has another film with this title and year.'), ('kept', 'Your rating here was kept, since the one in the file is no newer.'), ('rating_day', 'This date is the day of your rating, so it adds no diary entry.'), ('left_out', 'You left this one out.'), ('tags_undated', 'These tags were left out, since the row has no watched date.'), ('tags_cut', 'There were too many tags, or one was too long, so some were cut.'), ('note_cut', 'Its note on this list was too long, so the end was cut off.'), ('swallowed', 'A quotation mark seems not to be closed, so these rows became part of its review.'), ('list_full', 'There was no room for it on this list.')], max_length=12),
        ),
    ]
