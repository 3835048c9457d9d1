"""One sweep under the default launcher, joblib and a real one-node Slurm cluster: the numbers must agree.

    python -m benchmarks.studies.slurm

On Slurm, one job is requeued while a method runs, and another is killed outright.
It needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The cluster lives in a
network namespace and a temporary folder of its own, with its own key, and is gone afterwards.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from jdebench.study.record import StudyRecord

from .resume import same_numbers

CONFIGURATION = """
ClusterName=jdebench
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket,cred_expire=10
KillWait=2
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""

# A user's method with a swept parameter, which crashes its process on some replicates.
PLUGIN = """
import os
import signal
import subprocess
import time
import jdebench

def disturb():
    place = os.environ.get("SLURM_ARRAY_TASK_ID")
    if place and not os.path.exists(f"disturbed{place}"):
        open(f"disturbed{place}", "w").close()
        array = os.environ["SLURM_ARRAY_JOB_ID"]
        command = ["scontrol", "requeue"] if place == "0" else ["scancel", "--signal=KILL", "--full"]
        subprocess.run([*command, f"{array}_{place}"], check=True)
        time.sleep(60)

@jdebench.pair_score
def spread(a, b, y, power=1.0):
    disturb()
    if power == 2 and a[0] > 3.2:
        os.kill(os.getpid(), signal.SIGKILL)
    return abs((a - b)[y == 0].std() ** power - (a - b)[y == 1].std() ** power)
"""
SWEEP = [
    *(sys.executable, "-m", "jdebench", "run", "-m", "report=false", "replicates=4", "permutations=5"),
    *("simulator=gap,onoff", "methods=[synergy,my.py:spread]", "params.spread.power=1,2"),
]
LAUNCHERS = {
    "default": [],
    "joblib": ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"],
    "slurm": ["hydra/launcher=submitit_slurm", "hydra.launcher.timeout_min=10"],
}


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@contextmanager
def cluster(folder: Path) -> Iterator[None]:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Name lookup returns nothing on a machine whose only address is 127.0.0.1.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
    (key := folder / "munge.key").write_bytes(os.urandom(128))
    key.chmod(0o600)
    host = socket.gethostname().partition(".")[0]
    (folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, folder=folder))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    files = {
        "socket": "munge.socket",
        "key-file": "munge.key",
        "pid-file": "munge.pid",
        "seed-file": "munge.seed",
    }
    munged = ["munged", "--foreground", *(f"--{option}={folder / name}" for option, name in files.items())]
    with ExitStack() as stack:
        log = stack.enter_context((folder / "daemons.log").open("w"))
        for command in (munged, ["slurmctld", "-D", "-c"], ["slurmd", "-D"]):
            daemon = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(daemon.terminate)
            time.sleep(1)
        deadline = time.monotonic() + 60
        while "idle" not in _output("sinfo", "--noheader"):
            if time.monotonic() > deadline:
                sys.exit((folder / "daemons.log").read_text())
            time.sleep(1)
        yield


def main() -> None:
    if sys.argv[1:] != ["--inside"]:
        os.execvp("unshare", ["unshare", "--net", sys.executable, "-m", __spec__.name, "--inside"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)  # munged insists that its socket can be reached.
        (folder / "my.py").write_text(PLUGIN)
        with cluster(folder):
            for name, overrides in LAUNCHERS.items():
                command = [*SWEEP, *overrides, f"outputs={name}", f"out={name}/run"]
                subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, timeout=600, check=False)
                failures = StudyRecord.load(folder / name / "run").failures
                assert failures.equals(StudyRecord.load(folder / "default/run").failures)
                values = same_numbers(folder / "default/run", folder / name / "run")
                print(f"{name}: the same {values} values and {len(failures)} crashed replicates", flush=True)
            assert len(list(folder.glob("disturbed*"))) == 2
            print(_output("squeue", "--states=all", "--array", "--Format=JobArrayID,State,RestartCnt"))


if __name__ == "__main__":
    main()
