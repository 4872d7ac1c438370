"""Programs, services and library functions as they are, with no code around them."""

import asyncio
import json
import math
import signal

import pytest

from app.cli.main import main
from engine import domain
from engine.errors import JobBudgetSpent, UserError
from engine.oracles.oracle import Oracle
from engine.running.services import JobServices
from engine.settings import make_settings
from engine.settings.tasks import TaskOptions
from engine.tasks.first_draw import answer_boxes
from engine.tasks.loading import read_tasks
from tests.support.runs import start_rulehunt, wait_until
from tests.support.service import Service

TEXT = 'input = { type = "string", maxLength = 12 }'
NUMBER = 'input = { type = "integer", minimum = 0, maximum = 999 }'
PAIR = 'input.properties = { a = { enum = [1, 2, 3] }, b = { type = "string", maxLength = 5 } }'
URL = 'url = "http://127.0.0.1:1/?n={input}"'


def cases(task):
    return [(e.input, e.output) for e in task.puzzle.examples] + list(
        zip(task.held_out_inputs, task.held_out_outputs)
    )


def service_file(write, service):
    return write("fee.toml", f'url = "{service.url}/?n={{input}}"\nrequests_per_second = 1e6\n{NUMBER}')


def test_fields_go_to_arguments_and_to_standard_input(write, load):
    file = f'command = "cut -c {{a}}"\nsend = "arguments"\nstdin = "{{b}}"\nreply = "Text"\n{PAIR}'
    [task] = load(write("cut.toml", file), held_out=10)
    assert all(output == x["b"][x["a"] - 1 : x["a"]] for x, output in cases(task)) and not task.warnings


def test_a_command_that_takes_the_quotes_of_json_for_input_is_warned_of(write, load):
    [task] = load(write("wc.toml", f'command = "wc -c"\n{TEXT}'), held_out=3)
    assert 'send = "text" and reply = "text"' in task.warnings[0]
    [task] = load(write("wc.toml", f'command = "wc -c"\nsend = "text"\n{TEXT}'), held_out=3)
    assert all(output == len(x) + 1 for x, output in cases(task)) and not task.warnings


@pytest.mark.parametrize(
    ("keywords", "samples", "admitted"),
    [("", None, False), (', pattern = "^[a-zé]*$"', None, True), ("", '["é", "a b c"]', True)],
)
def test_a_text_command_gets_printable_ascii_unless_more_is_asked_for(write, keywords, samples, admitted):
    file = write("cat.toml", f'command = "cat"\nsend = "text"\ninput = {{ type = "string"{keywords} }}')
    [task] = read_tasks(TaskOptions(tasks=[file], inputs=samples and write("samples.json", samples)))
    assert domain.contains(task.puzzle.domain, "é") == admitted and not task.oracle.is_fair_test("a\nb")


def test_a_command_that_seldom_prints_json_is_refused_with_the_lines_to_add(write, load):
    write("kilo.sh", 'read n; [ "$n" -lt 3 ] && echo "$n" || echo "${n}K"')
    with pytest.raises(UserError, match=r'too few answers.*not JSON.*send = "text" and reply = "text"'):
        load(write("kilo.toml", f'command = "sh kilo.sh"\n{NUMBER}'), held_out=10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'command = "cat"\n{URL}', "exactly one of"),
        (f'command = "cat"\nsend = "stdin"\n{TEXT}', "send should be 'json', 'text' or 'arguments'"),
        ('command = "cat"\n[input]\ntype = "string"\nsend = "text"', r"move it above \[input\]"),
        (f'command = "cat"\nmethod = "GET"\n{TEXT}', "method goes with url"),
        (f'command = "cat"\nparallel = 0\n{TEXT}', "parallel should be greater"),
        (f'command = "echo {{imput}}"\nsend = "arguments"\n{TEXT}', r"write \{input\}.*\{imput\} is no part"),
        (
            f'command = "echo {{a}}"\nsend = "arguments"\n{PAIR}',
            r"part of the input is never sent: write \{b\}",
        ),
        (f'command = ["bash", "-ec", "echo {{input}}"]\nsend = "arguments"\n{TEXT}', "run the input as code"),
        (f'url = "http://{{input}}/"\n{TEXT}', "host and port must be written out"),
        (f'url = "http://127.0.0.1{{input}}"\n{TEXT}', "host and port must be written out"),
        (f'url = "file:///{{input}}"\n{TEXT}', "must look like"),
        (f'url = "http://127.0.0.1:1/"\n{TEXT}', "never sent"),
        (f'url = "http://me:hunter2@127.0.0.1:1/{{input}}"\n{TEXT}', "holds a login"),
        (f'url = "http://127.0.0.1:1/{{input}}?api_key=hunter2"\n{TEXT}', "looks like a secret"),
        (f'{URL}\nheaders.Authorization = "hunter2"\n{TEXT}', "looks like a secret"),
        (f'{URL}\n{TEXT}\n[headers]\npick = "/a"', r"move it above \[headers\]"),
        (f'{URL}\npick = "quote.total"\n{TEXT}', '"/quote/total"'),
        (f"{URL}\nerror_statuses = 503\n{TEXT}", "503 is never behaviour"),
    ],
)
def test_a_slip_is_named_before_anything_is_asked(write, text, message):
    with pytest.raises(UserError, match=rf"^box\.toml: .*{message}") as refusal:
        read_tasks(TaskOptions(tasks=[write("box.toml", text)]))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "samples", "rule"),
    [
        ("math:gcd", [[12, 18], [90, 4]], lambda pair: math.gcd(*pair)),
        ("builtins:max", [[1, 5, 3], [9, 2]], max),
        ("builtins:sum", [[1, 5, 3], [9, 2]], lambda x: sum(x["iterable"], x["start"])),
        ("os.path:basename", ["a/b", "ab/cd/e"], lambda path: path.rpartition("/")[2]),
    ],
)
def test_a_function_that_can_be_imported(write, load, name, samples, rule):
    [task] = load(name, inputs=write("samples.json", json.dumps(samples)), held_out=10)
    assert len(cases(task)) > 10 and all(output == rule(x) for x, output in cases(task))


def test_a_module_takes_its_domain_from_a_file_or_its_hints(write, load):
    write("shop/fees.py", "def fee(n: int): return n + 1")
    leap, fee = load(write("leap.toml", f'oracle = "calendar:isleap"\n{NUMBER}'), "shop.fees:fee", held_out=5)
    assert (leap.signature.name, fee.id) == ("isleap", "fee") and all(y == x + 1 for x, y in cases(fee))
    with pytest.raises(UserError, match=r"No module named 'functoins'.*did you mean functions"):
        load("functoins:digit_sum")


@pytest.mark.parametrize(
    "outage",
    [
        "if next(calls) > 25: raise ConnectionError",
        "if next(calls) > 25: return 0",
        "if next(calls) == 25 and not os.path.exists('once'): raise OSError(open('once', 'w'))",
        "if open('count', 'a').write('.') and os.path.getsize('count') > 25: sys.exit(1)",
    ],
)
def test_an_outage_is_never_sealed_as_answers(write, load, outage):
    source = f"import itertools, os, sys\ncalls = itertools.count()\ndef f(x: int):\n {outage}\n return x"
    with pytest.raises(UserError, match="quota"):
        load(write("f.py", source) + ":f")


def test_a_service_is_not_asked_in_a_dry_run_nor_more_often_than_stated(write, capsys):
    with Service(lambda request: 3 * int(request.query["n"])) as service:
        run = ["run", service_file(write, service), "--json", "--held-out", "10", "--fresh-tests", "10"]
        assert main([*run, "--dry-run"]) == 0
        printed = capsys.readouterr()
        most = json.loads(printed.out)["box_requests"]
        assert f"at most {most:,} requests" in printed.err and service.requests == []
        assert main([*run, "--sandbox", "process", "--effort", "quick"]) == 0
    assert json.loads(capsys.readouterr().out)["jobs"][0]["solved"] and 80 < len(service.requests) <= most


async def test_a_draw_that_is_cut_short_keeps_its_answers_and_a_finished_one_does_not(write):
    def answer(request):
        if len(service.requests) == 21:
            loop.call_soon_threadsafe(drawing.cancel)
        return int(request.query["n"])

    loop = asyncio.get_running_loop()
    with Service(answer) as service:
        options = TaskOptions(tasks=[service_file(write, service)], held_out=10)
        drafts = read_tasks(options)
        drawing = asyncio.create_task(answer_boxes(drafts, options))
        await asyncio.wait([drawing])
        paid, asked, tasks = [r.target for r in service.requests[:20]], [], []
        for _ in range(2):
            before = len(service.requests)
            tasks += await answer_boxes(drafts, options)
            asked.append([request.target for request in service.requests[before:]])
    assert drawing.cancelled() and tasks[0] == tasks[1]
    assert not set(paid) & set(asked[0][:20]) and len(asked[0]) == len(asked[1]) - 20


def test_a_slow_box_shows_progress_and_ctrl_c_ends_it(write, tmp_path):
    write("f.py", "import time\ndef f(x: int): time.sleep(600)")
    with start_rulehunt(tmp_path, "run", "f.py:f", "--oracle-timeout", 600) as process:
        wait_until(lambda: "f: asked 0 of 130 inputs" in (tmp_path / "stderr.log").read_text())
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


async def test_no_method_can_ask_a_service_more_often_than_its_job_may(write):
    with Service(lambda _: 1) as service:
        settings = make_settings({"tasks": [service_file(write, service)], "max_queries": 2})
        [task] = read_tasks(settings)
        async with Oracle(task.oracle) as oracle:
            services = JobServices(None, task, settings, None, oracle)
            assert [(await services.ask(n, "agent")).output for n in (1, 2)] == [1, 1]
            with pytest.raises(JobBudgetSpent):
                await services.ask(3, "agent")
    assert len(service.requests) == 2
