import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from simho_metaheuristics.adapters.process import KEPT_BYTES, Limits, execute
from simho_metaheuristics.adapters.programs import Program, ProgramError
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.errors import InputError

STUBBORN = "trap '' TERM; sleep 300 & echo $! >child; setsid sleep 300 & echo $! >stray; wait"


def has_ended(file):
    for _ in range(200):
        try:
            if psutil.Process(int(Path(file).read_text())).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_timeout_ends_children_that_ignore_sigterm_or_leave_the_group():
    assert execute(["sh", "-c", STUBBORN], Limits(seconds=2)).breach == "timeout"
    assert has_ended("child") and has_ended("stray")


def test_ctrl_c_ends_the_whole_group():
    def interrupt():
        while not (Path("stray").exists() and Path("stray").read_text()):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        execute(["sh", "-c", STUBBORN], Limits())
    signal.signal(signal.SIGINT, previous)
    assert has_ended("child") and has_ended("stray")


def test_a_child_that_outlives_the_program_is_ended_and_not_waited_for():
    assert execute(["sh", "-c", "sleep 300 & echo $! >child; echo 7"], Limits()).stdout == "7\n"
    assert has_ended("child")


def test_limits_of_memory_and_cpu_time():
    hog = [sys.executable, "-S", "-c", "import time; x = b'x' * 80_000_000; time.sleep(300)"]
    assert execute(hog, Limits(megabytes=50)).breach == "memory"
    spinner = execute(["sh", "-c", "while :; do :; done"], Limits(cpu_seconds=0.1))
    assert spinner.breach == "timeout" and spinner.cpu_seconds >= 0.1


def test_capture_is_bounded_and_keeps_both_ends():
    text = execute(["sh", "-c", "echo first; yes | head -c 20000000; echo last"], Limits()).stdout
    assert len(text) < 4 * KEPT_BYTES and text.startswith("first") and text.endswith("last\n")


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGQUIT, signal.SIGKILL])
def test_a_program_and_all_that_it_started_end_with_the_process_that_ran_it(number):
    script = f"(setsid sleep 300 & echo $! >daemon); env -i sleep 300 & echo $! >bare; {STUBBORN}"
    caller = (
        "import os, resource, signal, sys, time\n"
        "from simho_metaheuristics.adapters.process import Limits, execute\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "for number in (signal.SIGHUP, signal.SIGQUIT): signal.signal(number, signal.SIG_DFL)\n"
        "execute(['true'], Limits())\n"
        "if not os.fork(): sys.stdin.read(); os._exit(0)  # a worker, which outlives it\n"
        "execute(['sh', '-c', 'echo $$ >program; ' + sys.argv[1]], Limits())"
    )
    with subprocess.Popen([sys.executable, "-c", caller, script], stdin=subprocess.PIPE) as process:
        while process.poll() is None and not (Path("stray").exists() and Path("stray").read_text()):
            time.sleep(0.01)
        process.send_signal(number)
        assert all(map(has_ended, ["program", "child", "stray", "daemon", "bare"]))


def test_a_timeout_ends_a_daemon_of_that_run_alone():
    daemon = "(setsid sh -c 'echo $$ >{0}; exec sleep 300' &); until [ -s {0} ]; do :; done"
    execute(["sh", "-c", daemon.format("shared")], Limits())
    execute(["sh", "-c", daemon.format("own") + "; sleep 300"], Limits(seconds=1))
    shared = psutil.Process(int(Path("shared").read_text()))
    assert has_ended("own") and shared.status() != psutil.STATUS_ZOMBIE
    shared.kill()


def test_a_child_in_a_group_of_its_own_ends_with_the_run():
    execute(["bash", "-c", "set -m; sleep 300 & echo $! >child"], Limits())
    assert has_ended("child")


@pytest.mark.parametrize("script", ["echo nan", "echo none", "echo 3; exit 4"])
def test_a_failure_shows_the_command_and_its_output(script):
    with pytest.raises(ProgramError, match=r"command: sh -c .*\nstdout: "):
        Program(["sh", "-c", script])({})


def test_values_stay_one_word_and_inactive_ones_take_their_flag_along():
    template = Template("run --a {a} --b {b} --c={c} {list} {{x}} ${HOME}")
    filled = template.fill({"a": "$(rm x); {b} 'y'", "list": [1e-5, True]})
    assert filled == ["run", "--a", "$(rm x); {b} 'y'", "0.00001", "true", "{x}", "${HOME}"]


def test_an_inactive_value_takes_along_nothing_but_a_flag():
    assert Template("run -1 {a} -- {a} - {a}").fill({}) == ["run", "-1", "--", "-"]


@pytest.mark.parametrize("command", ["echo 1 | cat", "no-such-program", "echo 'open", ""])
def test_a_command_that_cannot_work_is_refused(command):
    with pytest.raises(InputError, match="command="):
        Program(command)
