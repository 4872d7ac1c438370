"""Steps are shared out, and costs follow the programs that solved tasks."""

import pytest

from benchmarks.costs import fitted_costs
from engine.search.functions.language.expressions import INPUT, call, const
from engine.search.functions.language.primitives import DECLARED
from engine.search.functions.meter import Meter, OutOfSteps


def test_work_that_overruns_its_share_leaves_the_rest():
    meter = Meter(100)
    with meter.limited_to(30):
        while True:
            meter.spend(8)
    assert meter.left == 68
    with pytest.raises(OutOfSteps), meter.limited_to(500):
        meter.spend(69)


def test_a_cost_follows_many_programs_and_not_a_few():
    programs = [call("gcd", INPUT, const(n)) for n in range(30)]
    costs = fitted_costs(programs)
    assert costs["gcd"] == 1  # declared at 2
    assert all(cost > DECLARED[name].cost for name, cost in costs.items() if name != "gcd")
    assert "sorted" not in costs
    assert fitted_costs(programs[:2]) == {}
