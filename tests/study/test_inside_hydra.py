"""A study leaves the Hydra state of the program that calls it as it was."""

import subprocess
import sys

HOST = """
import hydra
from hydra import version
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.utils import JobRuntime
from omegaconf import OmegaConf

import jdebench


def run(*overrides):
    result = jdebench.run_study("mine.yaml", overrides, quiet=True)
    assert result.ok and len(result.record.scenarios) == 2 and "%" not in result.folder.name


def state():
    resolved = OmegaConf.create({"now": "${now:%Y}", "job": "${hydra:job.name}"})
    names = JobRuntime().get("name"), HydraConfig.get().job.name, hydra.compose().keys()
    return names, str(version.getbase()), GlobalHydra.instance().hydra, dict(resolved)


unset = version.getbase()
run()
assert version.getbase() is unset and JobRuntime().get("name") == "UNKNOWN_NAME"
assert not OmegaConf.has_resolver("now") and not GlobalHydra.instance().is_initialized()


@hydra.main(version_base="1.2", config_path=None)
def main(config):
    OmegaConf.register_new_resolver("now", lambda pattern: "the host's own", replace=True)
    OmegaConf.register_new_resolver("two", lambda: 2)
    before = state()
    assert before[-1] == {"now": "the host's own", "job": "host"}
    # With one job at a time, joblib runs the job in this process.
    run("out=null", "replicates=${two:}", "hydra/launcher=joblib", "hydra.launcher.n_jobs=1")
    assert state() == before
    print("unchanged")


main()
"""
EXPERIMENT = """
methods: [wilcoxon]
replicates: 1
sweep: {simulator.effect: [0.1, 0.2]}
workers: 0
report: false
out: run_${now:%Y}
"""


def test_a_hydra_program_keeps_its_job_name_version_base_and_resolvers(tmp_path):
    (tmp_path / "host.py").write_text(HOST)
    (tmp_path / "mine.yaml").write_text(EXPERIMENT)
    done = subprocess.run([sys.executable, "host.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "unchanged" in done.stdout, done.stderr
    assert not (tmp_path / "multirun").exists()
