import pytest
from prometheus_client.parser import text_string_to_metric_families


def samples(response):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_only_operators_can_read_the_metrics(pages_as, api_as, alice, admin):
    assert pages_as(None).get("/metrics").status_code == 401
    assert pages_as(alice).get("/metrics").status_code == 403
    assert api_as(alice).get("/metrics").status_code == 401
    assert pages_as(admin).get("/metrics").status_code == 200
    assert api_as(admin).get("/metrics").status_code == 200


@pytest.mark.parametrize(
    ("configured", "sent", "status"),
    [("sesame", "sesame", 200), ("sesame", "barley", 401), ("", "", 401), ("sesame", "é", 401)],
)
def test_a_scraper_can_have_a_token_of_its_own(pages_as, settings, configured, sent, status):
    settings.METRICS_TOKEN = configured
    response = pages_as(None).get("/metrics", headers={"Authorization": f"Bearer {sent}"})
    assert response.status_code == status


def test_requests_are_counted_by_route(pages_as, admin):
    client = pages_as(admin)
    lost = ("movierec_responses_total", "(no route)", "404")
    before = samples(client.get("/metrics")).get(lost, 0)
    client.get("/no/such/page/")
    client.get("/nor/this/")

    found = samples(client.get("/metrics"))

    assert found[lost] == before + 2
    assert found["movierec_request_seconds_count", "/metrics"] >= 1
    assert found["movierec_broker_up",] == 1
