from engine.running.backlog import Backlog
from engine.state import JobState


def backlog_of(*waves):
    jobs = [
        JobState(index=n, task="t", method="m", suite="s", kind="grid", wave=w) for n, w in enumerate(waves)
    ]
    backlog = Backlog()
    for job in jobs:
        backlog.add(job)
    return backlog, jobs


def drain(backlog):
    return list(iter(backlog.take, None))


def test_a_wave_waits_for_the_one_before_and_other_jobs_do_not():
    backlog, jobs = backlog_of(1, None, 0, 0, None)
    assert drain(backlog) == [1, 2, 3, 4]
    backlog.release(jobs[2])
    assert drain(backlog) == []
    backlog.release(jobs[3])
    assert drain(backlog) == [0]


def test_a_paused_job_holds_nothing_up_and_returns_once():
    backlog, jobs = backlog_of(0, 1)
    backlog.withdraw(jobs[0])
    assert drain(backlog) == [1]
    for _ in range(2):
        backlog.add(jobs[0])
    assert drain(backlog) == [0]
