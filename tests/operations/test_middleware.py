def test_a_probe_needs_neither_the_sites_name_nor_tls(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get("/healthz", headers={"Host": "10.1.2.3:8000"})
    assert (response.status_code, response.json()) == (200, {"status": "ok"})


def test_an_unknown_host_name_is_told_what_to_set(client):
    response = client.get("/", headers={"Host": "films.example.org"})
    assert response.status_code == 400
    assert "MOVIEREC_URL" in response.text
