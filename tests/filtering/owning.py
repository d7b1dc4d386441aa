from movierec.media.libraries.models import Access, Copy, Library, Server
from movierec.ratings.services import changing_taste


def own(user, films):
    """Put these films on a media server, and let the member play them."""
    server, _ = Server.objects.get_or_create(kind="jellyfin", remote_id="home")
    library, _ = Library.objects.get_or_create(server=server, remote_id="films")
    with changing_taste(user):
        for film in films:
            copy, _ = Copy.objects.get_or_create(
                server=server, library=library, remote_id=film.pk, movie=film
            )
            Access.objects.create(user=user, copy=copy)
