from collections import defaultdict

from django.db import migrations
from django.db.models import Count, Q


def count_public_ratings(apps, schema_editor):
    Rating, Movie = apps.get_model("ratings", "Rating"), apps.get_model("movies", "Movie")
    # A data set's raters are nobody here, until one of their accounts has been used.
    real_people = Q(dataset_id=None) | Q(last_login__isnull=False)
    private = apps.get_model("users", "User").objects.filter(real_people, ratings_public=False)
    Rating.objects.filter(user__in=private).update(private=True)

    tallies = defaultdict(lambda: [0] * 20)
    rows = Rating.objects.values_list("movie_id", "private", "half_stars").annotate(Count("time"))
    for movie_id, is_private, half_stars, number in rows:
        tallies[movie_id][10 * is_private + half_stars - 1] = number
    for movie_id, tally in tallies.items():
        shown = tally[:10]
        if sum(tally[10:]) >= 50:
            shown = [one + other for one, other in zip(shown, tally[10:])]
        total = sum(shown)
        stars = sum(number * half / 2 for half, number in enumerate(shown, 1))
        Movie.objects.filter(pk=movie_id).update(
            tally=tally,
            uncounted_ratings=sum(tally) - total,
            rating_count=total,
            rating_mean=stars / total if total >= 5 else None,
            histogram=shown if total >= 5 else [],
        )


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0004_private_ratings"),
        ("movies", "0009_private_ratings"),
        ("datasets", "0002_removals_and_used_accounts"),
        ("users", "0003_age_limit"),
    ]
    operations = [migrations.RunPython(count_public_ratings, migrations.RunPython.noop)]
