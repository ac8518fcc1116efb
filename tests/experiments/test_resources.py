"""Runs keep within the cores and memory that a container or JupyterHub allows."""

from types import SimpleNamespace

import pytest

from klondike import compare
from klondike.experiments import verdicts
from klondike.experiments.parallel import resources, runner
from klondike.strategies import expert


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A machine of 64 cores and 256 GB, of which this process uses 200 MB. Sets its limits."""
    monkeypatch.setattr(resources, "CGROUPS", tmp_path)
    monkeypatch.setattr(resources, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(resources, "loky", SimpleNamespace(cpu_count=lambda: 64))
    process = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=200 * 10**6))
    memory = SimpleNamespace(total=256 * 10**9)
    psutil = SimpleNamespace(virtual_memory=lambda: memory, Process=lambda: process)
    monkeypatch.setattr(resources, "psutil", psutil)

    def limit(settings):
        for name in ("CPU_LIMIT", "MEM_LIMIT"):
            monkeypatch.setenv(name, settings.get(name, ""))
        for name, text in settings.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n", "utf-8")

    return limit


V1 = {"cgroup": "5:cpu,cpuacct:/a/b\n4:memory:/a/b", "cpu,cpuacct/a/cpu.cfs_period_us": "100000"}
V2 = {"cgroup": "0::/pod/me", "pod/me/cpu.max": "max 100000", "pod/me/memory.max": "max"}


@pytest.mark.parametrize(
    ("settings", "workers"),
    [
        ({}, 64),
        (V2, 64),
        (V1 | {"cpu,cpuacct/a/cpu.cfs_quota_us": "-1"}, 64),
        ({"CPU_LIMIT": "lots", "MEM_LIMIT": "0"}, 64),
        ({"CPU_LIMIT": "1.0", "MEM_LIMIT": str(2**30)}, 1),
        ({"CPU_LIMIT": "0.5"}, 1),
        ({"CPU_LIMIT": "2.5"}, 3),
        ({"MEM_LIMIT": str(2**30)}, 2),
        ({"MEM_LIMIT": "100000000"}, 1),
        (V2 | {"pod/cpu.max": "400000 100000"}, 4),
        (V2 | {"pod/memory.max": "2000000000"}, 6),
        (V1 | {"cpu,cpuacct/a/cpu.cfs_quota_us": "200000"}, 2),
        (V1 | {"memory/memory.limit_in_bytes": "1100000000"}, 3),
    ],
)
def test_a_comparison_starts_the_workers_that_fit(host, settings, workers, monkeypatch):
    started = [1]

    def pool(count, task):
        started.append(count)
        return runner.thread_pool(1)

    host(settings)
    monkeypatch.setattr(runner, "WORTH_PROCESSES", 1e-9)
    monkeypatch.setattr(runner, "process_pool", pool)
    assert compare(lambda view, rng: None, 70).deals == 70
    assert max(started) == workers


def test_a_run_too_large_for_the_limit_is_refused(host):
    host(V2 | {"pod/memory.max": "128000000"})
    with pytest.raises(ValueError, match="the limit is 1,000,000,"):
        compare(expert, 1_000_001)


@pytest.mark.parametrize(
    ("limit", "shares"), [(200_000, (64, 10**9)), (2000, (4, 250 * 10**6)), (200, (1, 10**8))]
)
def test_the_solvers_share_half_of_the_memory(limit, shares, host):
    host({"MEM_LIMIT": str(limit * 10**6)})
    assert verdicts._divide_memory(10**9, deals=1000) == shares
