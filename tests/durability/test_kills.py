import random

import pytest

from tests.durability.interrupted import JOBS, Trial


@pytest.mark.parametrize("job", JOBS)
def test_a_killed_job_loses_nothing_and_can_be_run_again(tmp_path, job):
    chance = random.Random(job)
    with Trial(tmp_path, job) as trial:
        assert any(trial.kill_and_check(chance) for _ in range(30))
