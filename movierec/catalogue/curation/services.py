"""An admin's changes to one film."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from movierec.catalogue.curation.listing import list_as_brought
from movierec.core import bulk
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.models import Movie


@transaction.atomic
def save_movie(*, movie: Movie | None, facts: Facts, confirm: bool = False) -> Movie:
    """Add a listed film, or change one and perhaps confirm it too."""
    bulk.queue_for(Movie)
    if movie is None or movie.imdb_id != facts.imdb_id:
        services.check_imdb_id_is_free(facts.imdb_id, movie)
    if movie is None:
        return services.add_movie(facts=facts)
    movie = services.edit_movie(movie=movie, facts=facts)
    if confirm:
        confirm_movie(movie=movie)
    return movie


@transaction.atomic
def confirm_movie(*, movie: Movie) -> None:
    """List a film that a member brought."""
    bulk.queue_for(Movie)
    if not movie.listed:
        services.check_imdb_id_is_free(movie.imdb_id, movie)
    list_as_brought(movie_ids=[movie.pk])
    movie.listed = True


@transaction.atomic
def delete_movie(*, movie: Movie) -> None:
    if not services.delete_unused_movies(movie_ids=[movie.pk]):
        raise ValidationError(
            _("Members or a data set use this film, so it stays. If it is a duplicate, merge it.")
        )
    services.keep_out(movie=movie, by_title=True)
