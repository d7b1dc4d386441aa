import pytest

pytestmark = pytest.mark.processes


def test_the_deployment_checks_pass_behind_a_tls_proxy(site):
    site.env["MOVIEREC_URL"] = "https://films.example.org/"
    site.env["MOVIEREC_WEB_WORKERS"] = ""
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MOVIEREC_URL", "films.example.org"),
        ("MOVIEREC_RETRAIN_MINUTES", "hourly"),
        ("DATABASE_URL", "localhost/movierec"),
        ("MOVIEREC_HOME", f"{__file__}/home"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_wrong_setting_is_named(site, name, value):
    site.env[name] = value
    done = site.run("backup", check=False)
    assert done.returncode == 1
    assert name in done.stderr
    assert "Traceback" not in done.stderr
