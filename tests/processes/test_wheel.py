"""The built package, away from the checkout."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.processes.servers import wait_for

pytestmark = pytest.mark.processes


def test_the_demo_runs_from_a_wheel(site, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    site.env |= {"PYTHONPATH": str(tmp_path / "installed"), "MOVIEREC_SWEEP_SECONDS": "1"}
    assets = site.shell("from django.conf import settings; print(settings.ASSETS)")
    assert Path(assets.strip()) == tmp_path / "installed" / "movierec"

    site.serve(command="demo")

    browser = site.client()
    page = browser.get("/films/").raise_for_status().text
    assert "Forrest Gump" in page
    style = browser.get(re.search(r'"(/static/[^"]+\.css)', page)[1])
    assert style.headers["Content-Encoding"] == "gzip"
    assert "Đăng nhập" in browser.get("/films/", headers={"Accept-Language": "vi"}).text
    tuned = "SELECT 1 FROM filtering_trainingrun WHERE role = 'live' AND tuned_on IS NOT NULL"
    wait_for(lambda: site.sql(tuned), "tuning in the background", seconds=180)
