"""Where exports go, and what they leave alone."""

import errno
import os
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.reports.exports import export_run, files
from engine.reports.exports.names import distinct, file_name, module_name
from engine.reports.formats import FORMATS
from tests.support.results import judged, small_grid_task, store_run

FOLDER_FORMATS = [name for name, format in FORMATS.items() if not format.suffix]
FILE_FORMATS = [name for name, format in FORMATS.items() if format.suffix]


async def run_of(store, *names, methods=("evolve",), name="run"):
    tasks = map(small_grid_task, names)
    return await store_run(store, name, [(t, method, judged(t)) for t in tasks for method in methods])


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("aAéÉe\u0301./\\ -_", max_size=4) | st.just("名" * 300)))
def test_names_are_plain_and_distinct(texts):
    for name_of in (file_name, module_name):
        names = distinct(texts, name_of)
        assert len({unicodedata.normalize("NFD", name).casefold() for name in names.values()}) == len(
            set(texts)
        )
        for name in names.values():
            assert name[0] not in ".-" and not set(name) & set("/\\\0:") and len(name.encode()) < 200
            assert name_of is file_name or name.isidentifier()


def test_a_module_hides_no_other():
    assert [
        module_name(name) for name in ("json", "conftest", "class", "007bbfb7", "test_x", "Tax Rate")
    ] == [*("json_", "conftest_", "class_", "task_007bbfb7", "task_test_x", "tax_rate")]


@pytest.mark.parametrize("format", FOLDER_FORMATS)
async def test_no_task_name_steers_a_path(store, tmp_path, format):
    names = ["../up", str(tmp_path / "absolute"), "..", "Same", "same", "summary.json", "results"]
    out = tmp_path / "outer" / "out"
    await export_run(store, await run_of(store, *names), format, out)
    assert os.listdir(out.parent) == ["out"] and not list(tmp_path.glob("absolute*"))
    written = {name.lower() for name in contents(out)} - {files.MANIFEST, "summary.json", "results.json"}
    assert len(written) == len(names) * (1 if format == "arc-agi-benchmarking" else 2)


@pytest.mark.parametrize("format", FILE_FORMATS)
async def test_only_an_earlier_export_is_replaced(store, tmp_path, format):
    run, out = await run_of(store, "a"), tmp_path / "out"
    await export_run(store, run, format, out)
    assert (await export_run(store, run, format, out)).summary.startswith("Replaced")
    out.write_text('{"a": {"train": []}}')
    for precious in (out, store.path):
        with pytest.raises(UserError, match="not an export"):
            await export_run(store, run, format, precious)
    assert out.read_text() == '{"a": {"train": []}}'


async def test_a_path_that_ends_in_a_slash_is_a_folder(store, tmp_path):
    done = await export_run(store, await run_of(store, "a"), "csv", f"{tmp_path}/new/")
    assert done.path == tmp_path / "new" / "run.csv" and done.path.is_file()


async def test_a_failed_export_leaves_the_earlier_one(store, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    run, out = await run_of(store, "a", methods=("evolve", "hybrid")), tmp_path / "out"
    out.mkdir()
    await export_run(store, run, "kaggle", out, "evolve")
    before = contents(out)
    monkeypatch.setattr(files.os, "fsync", full)
    with pytest.raises(UserError, match=r"cannot write .*No space left"):
        await export_run(store, run, "kaggle", out, "hybrid")
    assert contents(out) == before and os.listdir(out) == ["submission.json"]


async def test_a_folder_keeps_the_users_files_and_loses_our_stale_ones(store, tmp_path):
    run, out = await run_of(store, "a", methods=("evolve", "hybrid")), tmp_path / "out"
    await export_run(store, run, "arc-agi-benchmarking", out)
    (out / "notes.txt").write_text("mine")
    await export_run(store, run, "arc-agi-benchmarking", out, "hybrid")
    assert sorted(os.listdir(out)) == [files.MANIFEST, "a.json", "notes.txt"]


async def test_an_edited_file_stops_the_whole_export(store, tmp_path):
    run, out = await run_of(store, "a", "b"), tmp_path / "out"
    await export_run(store, run, "python", out)
    (out / "a.py").unlink()
    (out / "b.py").write_text("# improved")
    before = contents(out)
    with pytest.raises(UserError, match=r"b\.py is in the way"):
        await export_run(store, run, "python", out)
    assert contents(out) == before


async def test_a_link_in_the_folder_is_not_followed(store, tmp_path):
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "out" / "a").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UserError, match="in the way"):
        await export_run(store, await run_of(store, "a"), "io2code", tmp_path / "out")
    assert not os.listdir(tmp_path / "elsewhere")


async def test_a_failure_while_moving_in_is_undone(store, tmp_path, monkeypatch):
    run, out = await run_of(store, "a", "b"), tmp_path / "out"
    await export_run(store, run, "io2code", out)
    before, replace = contents(out), os.replace

    def fail_on_the_summary(source, target):
        if source.parts[-2:] == ("new", "summary.json"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(files.os, "replace", fail_on_the_summary)
    with pytest.raises(UserError, match="No space left"):
        await export_run(store, run, "io2code", out)
    assert contents(out) == before
