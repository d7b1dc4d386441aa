"""The Dockerfile, built and started by Buildah, as root.

No base image is pulled. One of the same name is made from Debian's packages with debootstrap.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.processes.servers import free_port
from tests.processes.sites import Process

ROOT = Path(__file__).parents[2]
BASE = re.search(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1]
DEBIAN = Path(sys.prefix) / "trials/debian"
# The build reaches PyPI as this machine does.
SHARED = ["/etc/ssl/certs", "/etc/pip.conf"]


@pytest.mark.timeout(1200)
def test_it_serves_from_a_folder_of_any_owner(tmp_path, request):
    buildah = ["buildah", "--storage-driver=vfs", f"--root={tmp_path}/images"]
    request.addfinalizer(lambda: shutil.rmtree(tmp_path / "images"))

    def run(*arguments):
        return subprocess.check_output([*buildah, *map(str, arguments)], text=True).strip()

    if not (python := DEBIAN / "usr/local/bin/python").is_symlink():
        packages = "--include=python3,python3-venv,ca-certificates"
        subprocess.run(
            ["debootstrap", "--variant=minbase", packages, "bookworm", DEBIAN], check=True
        )
        python.symlink_to("/usr/bin/python3")
    base = run("from", "scratch")
    run("add", "--quiet", base, DEBIAN, "/")
    run("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", base)
    run("commit", "--quiet", "--rm", base, f"docker.io/library/{BASE}")
    mounts = [f"--volume={path}:{path}:ro" for path in SHARED if Path(path).exists()]
    chroot = "--isolation=chroot"
    run("build", chroot, "--pull-never", "--format=docker", *mounts, "--tag=movierec", ROOT)
    container = run("from", "--pull-never", "movierec")
    run("config", "--volume=/data-", container)  # Buildah would mount the image's own over ours.

    (folder := tmp_path / "films").mkdir()
    os.chown(folder, 1026, 100)
    port = str(free_port())

    def command(*options):
        start = [*buildah, "run", chroot, "--cap-drop=ALL", f"--volume={folder}:/data"]
        return [*start, *options, container, "movierec"]

    refused = subprocess.run([*command(), "check"], capture_output=True, text=True)
    assert "--user 1026:100" in refused.stderr
    assert "Traceback" not in refused.stderr

    owner = command("--user=1026:100")
    server = Process([*owner, "serve", "--port", port], os.environ, tmp_path / "serve.log")
    try:
        server.wait_to_say("creates the admin")
        page = httpx.get(f"http://127.0.0.1:{port}/", trust_env=False).raise_for_status()
        style = re.search(r"/static/css/\S+\.css", page.text)[0]
        httpx.get(f"http://127.0.0.1:{port}{style}", trust_env=False).raise_for_status()
        subprocess.run([*owner, "health", "--port", port], check=True)
        cache = "import pathlib; (pathlib.Path.home() / '.cache').mkdir(exist_ok=True)"
        subprocess.run([*owner, "shell", "--command", cache], check=True)
        assert (folder / "db.sqlite3").stat().st_uid == 1026
    finally:
        for process in server.family():
            process.kill()
        server.wait()
