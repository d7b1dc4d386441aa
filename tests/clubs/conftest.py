import pytest

from movierec.clubs import services


@pytest.fixture
def host(alice):
    return services.create_club(user=alice, name="Friday films")


@pytest.fixture
def guest(host, bob):
    return services.join(user=bob, invitation=services.invite(by=host))


@pytest.fixture
def club_api(host):
    return f"/api/v1/clubs/{host.club_id}/"
