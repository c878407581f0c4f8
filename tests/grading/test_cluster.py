"""A real Dask scheduler and two workers on loopback."""

import subprocess
import sys
import threading
import time

from labkit.instructor import sample
from tests.grading.test_sandbox import attempts, verdicts
from tests.support.browser import free_port
from tests.support.course import LAB, Work, needs_sandbox


@needs_sandbox
def test_the_same_grades_though_a_worker_is_killed(course, tmp_path):
    from distributed import Client

    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    for student in sample.students(course, LAB, 24):
        course.hand_in(
            student.login,
            student.content.replace(b"print(notes.mean())", b"exec('import time; time.sleep(0.2)')"),
        )
    course.hand_in(
        "curious", Work().add(attempts({"scheduler": f"socket.create_connection(('127.0.0.1', {port}))"}))
    )

    (elsewhere := tmp_path / "elsewhere").mkdir()
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [
        ["scheduler", "--port", str(port)],
        *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2,
    ]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *common], cwd=elsewhere, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    done_at_kill = []

    def kill_one():
        deadline = time.monotonic() + 120
        while len(done := list(course.grading.glob("autograded/*"))) < 4 and time.monotonic() < deadline:
            time.sleep(0.02)
        processes[-1].kill()
        done_at_kill.append(len(done))

    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        (killer := threading.Thread(target=kill_one, daemon=True)).start()
        on_cluster = course.autograde("--scheduler", address)
        killer.join()
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert 4 <= done_at_kill[0] < 20 and verdicts(course, "curious") == {"scheduler": "denied"}
    assert len(on_cluster) == 25 and on_cluster == course.graded("--force")


def test_a_cluster_is_never_unconfined(course):
    course.hand_in("ann", Work())
    assert "always confined" in course.labs(
        "grade", LAB, "--scheduler", "tcp://127.0.0.1:1", "--no-sandbox", ok=False
    )
