import csv
import json

import pytest

from app.cli.main import main
from engine.errors import UserError
from engine.reports.exports import export_run
from engine.running import control, planning
from engine.running.preview import preview
from engine.running.remarks import remarks
from engine.settings import as_arguments, make_settings
from engine.settings.file import read_settings
from engine.settings.variants import all_settings, variants
from engine.store.opening import open_store
from tests.support.model_server import ModelServer, Say, program
from tests.support.runs import plan_of, resume_run, run_plan
from tests.support.skilled import ONE_CALL, PRICES, RIGHT, WRONG, dealing, mirror_tasks


def paid(server, tasks=1, **settings):
    return plan_of(mirror_tasks(tasks), **{**server.settings, **PRICES, **ONE_CALL, **settings})


@pytest.mark.parametrize(
    ("vary", "expected"),
    [
        (["model=a, b"], [{"model": "a"}, {"model": "b"}]),
        (["--Reasoning-Effort=default,none"], [{"reasoning_effort": None}, {"reasoning_effort": "none"}]),
        (['model="a,b",default'], [{"model": "a,b"}, {"model": "default"}]),
        (['grid-form=text,["lists","image"]'], [{"grid_form": ["text"]}, {"grid_form": ["lists", "image"]}]),
        (["terse=yes", "population=1,2"], [{"terse": True, "population": n} for n in (1, 2)]),
        (
            {"temperature": [None, 0.5], "model": ["a,b"]},
            [{"temperature": t, "model": "a,b"} for t in (None, 0.5)],
        ),
    ],
)
def test_values_are_read_as_their_flags_read_them(vary, expected):
    assert variants(make_settings({"vary": vary})) == expected


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        (["model"], "such as model=a,b"),
        (["model=a,"], "such as model=a,b"),
        (["modle=a,b"], "did you mean 'model'"),
        (["model=a", "model=b"], "varied once"),
        (["population=1,01"], "use --repeats"),
        (["population=1,0"], "--population"),
        (["seed=1,2"], "use --repeats"),
        (["hint=a,b"], "a person's help"),
        (["sample=1,2"], "the same tasks"),
        (["budget-cost=1,2"], "the whole run"),
        (["endpoint=a,b"], r"no \[endpoints.a\]"),
        (["method=evolve,evolv"], "did you mean 'evolve'"),
        ({"model": "a"}, "a list of values"),
        ([f"{key}=1,2,3,4,5" for key in ("population", "parents", "generations")], "at most 64"),
    ],
)
def test_a_bad_variation_is_refused_with_its_cause(vary, cause):
    with pytest.raises(UserError, match=cause):
        plan_of(mirror_tasks(1), vary=vary)


def test_variants_and_repeats_get_the_same_tasks_and_advance_side_by_side():
    sample = {"tasks": ["functions"], "sample": 2, "methods": ["evolve"]}
    tasks = [task.id for task in plan_of(**sample).tasks]
    jobs = [job for job, _ in plan_of(**sample, population=9, vary=["population=1,2"], repeats=2).jobs]
    assert [(job.repeat, job.task, job.variant["population"]) for job in jobs] == [
        (repeat, task, size) for repeat in (1, 2) for task in tasks for size in (1, 2)
    ]
    assert jobs[0].seed(0) == jobs[1].seed(0) != jobs[4].seed(0)
    assert jobs[5].label == "evolve population=2 #2"


def test_named_endpoints_take_nothing_from_each_other(tmp_path):
    (path := tmp_path / "s.toml").write_text(
        'endpoint = "a"\nretries = 2\n[vary]\nendpoint = ["a", "b"]\n'
        '[endpoints.a]\nmodel = "x"\napi-key-env = "A_KEY"\ntemperature = 1\n'
        "input-price = 1\noutput-price = 1\n"
        '[endpoints.b]\nmodel = "y"\nbase-url = "http://127.0.0.1:1/v1"\n'
    )
    settings = make_settings(read_settings(path))
    assert [
        (s.model, s.api_key_env, s.temperature, s.input_price, s.retries) for s in all_settings(settings)
    ] == [
        ("x", "A_KEY", 1, 1, 2),
        ("y", "OPENAI_API_KEY", None, None, 2),
    ]
    assert set(settings.key_variables) == {"A_KEY", "OPENAI_API_KEY"}  # which no black box inherits
    assert settings.models == "x, y" and as_arguments(settings)[:2] == ["--config", str(path)]


async def test_varied_prompts_are_named_by_their_folder_and_outlive_it(write, tmp_path):
    template = write("own/task.jinja", "Say the magic word.")
    with ModelServer([program(RIGHT)]) as server:
        plan = paid(server, vary=["prompts=default,own"])
        (tmp_path / template).unlink()
        document = await run_plan(tmp_path / "runs.db", plan)
    assert [job["variant"] for job in document["jobs"]] == [{"prompts": None}, {"prompts": "own"}]
    assert sorted("magic word" in call.prompt for call in server.calls) == [False, True]


def test_the_last_model_wins_with_a_warning(tmp_path, capsys):
    arguments = ["run", "functions", "--sample", "1", "--dry-run", "--db", str(tmp_path / "runs.db")]
    assert main([*arguments, "--model", "dear", "--model", "search"]) == 0
    said = capsys.readouterr()
    assert "costs nothing" in said.out and "the last --model wins" in said.err


def test_a_plan_says_what_would_spoil_the_experiment():
    def said(**settings):
        return " ".join(remarks(plan_of(mirror_tasks(1), **settings)))

    assert "--temperature has no effect without a model" in said(vary=["temperature=0,1"])
    assert "--rivals has no effect on evolve" in said(vary=["rivals=2,3"])
    assert "one price is taken for a and b" in said(vary=["model=a,b"], **PRICES)
    assert "--model has no effect, since --vary sets it" in said(model="c", vary=["model=a,b"])
    assert not said(model="a", vary=["model=a,b"])


async def test_models_of_known_skill_are_recovered_and_no_export_mixes_them(tmp_path):
    chances = {"weak": lambda task: 0.25 * (task % 2), "strong": lambda task: 0.75}
    with ModelServer(dealing(chances, tries=4)) as server:
        plan = paid(server, tasks=6, vary=["model=weak,strong"], repeats=4, name="skill")
        document = await run_plan(tmp_path / "runs.db", plan)
    assert preview(plan).calls == len(server.calls) == document["totals"]["cost"] == 48
    weak, strong = document["methods"]
    assert (weak["variant"], strong["variant"]) == ({"model": "weak"}, {"model": "strong"})
    assert weak["pass_at"] == pytest.approx({"1": 0.125, "2": 0.25, "3": 0.375, "4": 0.5})
    assert strong["pass_at"] == pytest.approx({"1": 0.75, "2": 1, "3": 1, "4": 1})
    assert strong["mean"] == pytest.approx(0.75) and strong["solved_against_spend"]["steps"] == [[1, 4.5]]
    assert document["conclusion"].startswith("sample model=strong solves more")
    assert document["pairs"][0]["p_value"] == 2 / 2**6

    async with open_store(tmp_path / "runs.db") as store:
        run = await store.run_named("skill")
        for format in ("csv", "html", "python", "io2code", "arc-agi-benchmarking"):
            await export_run(store, run, format, tmp_path / format)
        await export_run(store, run, "kaggle", tmp_path / "kaggle", "sample model=strong #3")
        assert [job for job, _ in (await planning.again(store, run)).jobs] == [job for job, _ in plan.jobs]
    solved = {(job["task"], job["model"], job["repeat"]): job["solved"] for job in document["jobs"]}
    rows = list(csv.DictReader((tmp_path / "csv").read_text().splitlines()))
    assert {(r["task"], r["variant"][6:], int(r["repeat"])): r["solved"] == "true" for r in rows} == solved
    answers = json.loads((tmp_path / "kaggle").read_text())
    for task in plan.tasks:
        assert (answers[task.id][0]["attempt_1"] == task.held_out_outputs[0]) == solved[task.id, "strong", 3]
    for (task, model, repeat), right in solved.items():
        folder = f"sample,model={model},repeat={repeat}"
        assert (
            json.loads((tmp_path / "io2code" / folder / task / "result.json").read_text())["solved"] == right
        )
        assert (
            f'"model": "{model}"' in (tmp_path / "arc-agi-benchmarking" / folder / f"{task}.json").read_text()
        )
        assert (
            RIGHT in (tmp_path / "python" / f"{task}_sample_model_{model}_{repeat}.py").read_text()
        ) == right
    assert all(text in (tmp_path / "html").read_text() for text in ("pass@4", "sample model=weak #2"))


async def test_two_endpoints_share_one_budget_and_a_stop_leaves_them_level(tmp_path):
    with ModelServer([program(WRONG)]) as one, ModelServer([program(WRONG)]) as other:
        plan = paid(one, tasks=4, vary=[f"base-url={one.url},{other.url}"], concurrency=1, name="x")
        prices = {"input_price": 0, "output_price": 50_000, "max_output_tokens": 20, "budget_cost": 4}
        plan = planning.make_plan(plan.settings.model_copy(update=prices), plan.tasks)
        stopped = await run_plan(tmp_path / "runs.db", plan)
        assert (stopped["status"], len(one.calls), len(other.calls)) == ("paused", 2, 2)
        assert (stopped["pairs"][0]["shared"], stopped["pairs"][0]["left_out"]) == (2, 2)
        with pytest.raises(UserError, match="which this run varies"):
            await resume_run(tmp_path / "runs.db", "x", base_url=other.url)
        assert (await resume_run(tmp_path / "runs.db", "x", budget_cost=8))["status"] == "finished"
    assert (len(one.calls), len(other.calls)) == (4, 4)


async def test_each_variant_keeps_to_its_own_job_budget(tmp_path):
    with ModelServer([program(WRONG)]) as server:
        prices = {"input_price": 0, "output_price": 50_000, "max_output_tokens": 20}
        plan = paid(server, generations=9, vary=["job-budget-cost=2,5"], **prices)
        document = await run_plan(tmp_path / "runs.db", plan)
    assert [job["cost"] for job in document["jobs"]] == [2, 5]


async def test_reuse_pays_only_for_what_is_new_and_keeps_repeats_and_slots_apart(tmp_path):
    def script(call):
        return Say(
            program(f"{WRONG}  # reply {call.number}"), finish="length" if call.number == 4 else "stop"
        )

    database = tmp_path / "runs.db"
    with ModelServer(script) as server:
        first = await run_plan(database, paid(server, name="a", repeats=2, population=2, concurrency=1))
        second = await run_plan(database, paid(server, name="b", repeats=3, population=2, reuse="a"))
        assert len(server.calls) == 4 + 3  # a third repeat, and the reply that was cut off
        other = await run_plan(database, paid(server, reuse="a", temperature=1))
    assert [(job["cost"], job["reused_cost"]) for job in second["jobs"]] == [(0, 2), (1, 1), (2, 0)]
    assert (second["totals"]["model_calls"], second["totals"]["reused_tokens"]) == (3, 360)
    assert second["jobs"][0]["programs"] == first["jobs"][0]["programs"] != second["jobs"][1]["programs"]
    assert "Reused: 3 replies" in second["caveats"][0]
    assert other["totals"]["reused_calls"] == 0


async def test_a_reused_run_that_is_gone_is_never_paid_for_in_silence(tmp_path):
    database = tmp_path / "runs.db"
    with ModelServer([program(RIGHT)]) as server:
        with pytest.raises(UserError, match="--reuse: unknown run 'a'"):
            await run_plan(database, paid(server, reuse="a"))
        await run_plan(database, paid(server, name="a"))
        async with open_store(database) as store:
            (await control.create(store, paid(server, name="b", reuse="a"))).release()
            await control.delete(store, (await store.run_named("a")).id)
        assert "is gone" in (await resume_run(database, "b"))["reason"] and len(server.calls) == 1
        assert (await resume_run(database, "b", reuse=""))["totals"]["solved"] == 1
