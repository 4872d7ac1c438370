"""Inputs that owe nothing to rulehunt's own generators: Hypothesis's, for the same schema."""

import copy
import datetime
import json
import signal
from collections.abc import Callable

import hypothesis
from hypothesis import strategies as st

from engine import domain
from engine.values import Json

SECONDS_FOR_A_CALL = 3  # of CPU; long enough that no pause to collect garbage is taken for a hang


def strategy(schema: Json) -> st.SearchStrategy[Json]:
    if "enum" in schema or "anyOf" in schema:
        return (
            st.sampled_from(schema["enum"])
            if "enum" in schema
            else st.one_of(*map(strategy, schema["anyOf"]))
        )
    low, high = schema.get("minimum"), schema.get("maximum")
    match schema["type"]:
        case "integer" if "multipleOf" not in schema:
            return st.integers(low, high)
        case "integer" | "number" if step := schema.get("multipleOf"):
            return st.integers(round(low / step), round(high / step)).map(lambda k: round(k * step, 9))
        case "number":
            return st.floats(low, high, allow_subnormal=False)
        case "string" if schema.get("format") == "date":
            return st.dates(datetime.date(1970, 1, 1), datetime.date(2049, 12, 31)).map(str)
        case "string" if "pattern" in schema:
            return st.from_regex(schema["pattern"].strip("^$"), fullmatch=True)
        case "string":
            return st.text(min_size=schema.get("minLength", 0), max_size=schema["maxLength"])
        case "array" if "prefixItems" in schema:
            return st.tuples(*map(strategy, schema["prefixItems"])).map(list)
        case "array":
            return st.lists(
                strategy(schema["items"]), min_size=schema.get("minItems", 0), max_size=schema["maxItems"]
            )
        case "object":
            return st.fixed_dictionaries(
                {name: strategy(part) for name, part in schema["properties"].items()}
            )
    return st.booleans() if schema["type"] == "boolean" else st.none()


def draw(schema: Json, count: int, seed: int) -> list[Json]:
    """The inputs that a property test of `count` examples would try."""
    drawn = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count, database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(strategy(schema))
    def collect(value: Json) -> None:
        hypothesis.assume(domain.contains(schema, value))
        drawn.append(value)

    collect()
    return drawn


def behaviour(function: Callable[[Json], object], value: Json) -> Json:
    """What it answers or raises. This runs it here, so it is for programs of our own making."""
    signal.signal(signal.SIGVTALRM, _time_is_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_FOR_A_CALL)
    try:
        return json.loads(json.dumps(function(copy.deepcopy(value))))
    except Exception as error:
        return {"$raises": type(error).__name__}
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def loaded(source: str) -> Callable[[Json], object]:
    namespace: dict[str, Json] = {}
    exec(source, namespace)
    return namespace["solve"]


def _time_is_up(*_: object) -> None:
    raise TimeoutError
