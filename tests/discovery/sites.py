from movierec.discovery import tasks
from movierec.discovery.models import Survey
from movierec.ratings.services import rate


def survey():
    """What the schedule and a worker do after a training."""
    tasks.sweep()
    tasks.survey(Survey.objects.latest("pk").pk)


def rate_all(user, films, stars):
    for film in films:
        rate(user=user, movie=film, stars=stars)
