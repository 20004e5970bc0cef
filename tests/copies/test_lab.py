"""The command really starts JupyterLab, as whoever runs the tests: in a container, that is root."""

import json
import os
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection

import psutil


def test_it_serves_the_lessons_on_loopback_behind_a_token_and_stops_when_told(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = tmp_path / "jupyter"
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    environment = {key: value for key, value in os.environ.items() if "JUPYTER" not in key}
    environment |= dict.fromkeys(folders, str(home))
    command = [sys.executable, "-m", "linklab", "--port", str(port), "--no-browser", "mine"]
    command += ["--ServerApp.port_retries=0", "--LabApp.extension_manager=readonly"]
    process = psutil.Popen(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL)

    def status(query=""):
        connection = HTTPConnection("localhost", port, timeout=120)
        connection.request("GET", f"/api/contents/00_start_here.ipynb{query}")
        with connection.getresponse() as response:
            connection.close()
            return response.status

    try:
        deadline = time.monotonic() + 180
        while not any(home.glob("jpserver-*-open.html")):  # written after the details
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)
        time.sleep(0.5)
        server = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
        assert (server["hostname"], server["port"]) == ("localhost", port)
        assert (status(), status(f"?token={server['token']}")) == (403, 200)
        if os.name == "posix":  # as `docker stop` does
            process.terminate()
            process.wait(60)
            assert not psutil.pid_exists(server["pid"])
    finally:
        if process.is_running():
            for started in [*process.children(recursive=True), process]:
                started.kill()
