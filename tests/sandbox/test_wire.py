import fcntl
import json
import resource
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.launchers.docker_stream import Demultiplexer, plain_socket
from sandbox.plain import to_plain
from sandbox.wire import decode_reply

seeded = settings(derandomize=True, deadline=None, database=None)


def decode(line):
    return decode_reply(b"0.1\nR" + line + b"\nP" + line, 1)


@pytest.mark.parametrize(
    "line",
    [
        b'["value",' + b"[" * 100 + b"]" * 100 + b',"","",false]',
        b'["value",' + b"9" * 5000 + b',"","",false]',
        b"[" * 100_000,
        b'["solved",null,"","",false]',
        b'[[],null,"","",false]',
        b"\xff",
    ],
    ids=lambda line: repr(line[:14]),
)
def test_a_forged_line_is_a_bad_value(line):
    assert decode(line).outcomes[0].status == "bad_value"


@seeded
@given(
    st.lists(st.sampled_from([b"NaN", b"1e999", b'"\\ud800"', b"[1]", b"7", b"{", b'"', b"]"]), max_size=3)
)
def test_whatever_a_program_sends_the_result_can_be_stored(parts):
    text = b",".join(parts)
    for line in (text, b'["value",[%s],"","",false]' % text, b'["exception",null,%s,false]' % text):
        execution = decode(line)
        fields = [execution.printed, *vars(execution.outcomes[0]).values()]
        json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
        assert to_plain(fields) == fields


def test_a_reply_with_results_missing_is_the_workers_fault():
    with pytest.raises(ValueError, match="incomplete"):
        decode_reply(b"0.1", 1)


@seeded
@given(st.lists(st.tuples(st.sampled_from([1, 2]), st.binary(max_size=20)), max_size=6), st.integers(1, 40))
def test_docker_frames_are_read_wherever_they_are_cut(frames, step):
    stream = b"".join(bytes([to, 0, 0, 0]) + len(data).to_bytes(4, "big") + data for to, data in frames)
    reader = Demultiplexer()
    output = b"".join(reader.feed(stream[at : at + step]) for at in range(0, len(stream), step))
    assert [output, reader.errors] == [b"".join(data for to, data in frames if to == n) for n in (1, 2)]


def test_a_remote_stream_is_relayed_when_a_thousand_other_files_are_open():
    class Encrypted(socket.socket):
        pass

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < hard < 2048:
        pytest.skip("needs 2,048 descriptors")
    near, engine = socket.socketpair()
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    try:
        stream = Encrypted(fileno=fcntl.fcntl(near, fcntl.F_DUPFD_CLOEXEC, 1024))
        with near, engine, plain_socket(stream) as ours:
            engine.sendall(b"up")
            assert ours.recv(9) == b"up"
            ours.sendall(b"down")
            assert engine.recv(9) == b"down"
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
