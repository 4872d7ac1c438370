"""A seccomp filter for what namespaces leave open between the candidates that share a worker."""

from __future__ import annotations

import ctypes
import errno
import os
import struct
import sys

# Numbers on x86-64 and on 64-bit Arm.
REFUSED = {
    # Memory that no limit counts, and objects that outlive a process.
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Ways to change the worker, and through it the next candidate.
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "setpriority": (141, 140),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "ioprio_set": (251, 30),
    # Ways to change the scratch folder itself or, when bubblewrap is started by root, the host's /dev/null.
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    # Parts of the kernel that no program here needs. Some kinds of socket ignore network namespaces.
    "socket": (41, 198),
    "syslog": (103, 116),
    "unshare": (272, 97),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "perf_event_open": (298, 241),
    "io_uring_setup": (425, 425),
}
_PRLIMIT, _CLONE, _CLONE3 = (302, 261), (56, 220), 435
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column above, audit architecture
_X32_CALLS = 0x40000000
_CLONE_NEWUSER = 0x10000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # offsets in struct seccomp_data
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE = (_RETURN, 0, 0, 0x00050000 | errno.EPERM)
_UNKNOWN = (_RETURN, 0, 0, 0x00050000 | errno.ENOSYS)
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 22, 38, 2


def prctl(option: int, first: int, second: int = 0) -> bool:
    """Whether it worked, which is never outside Linux."""
    return bool(_prctl and _prctl(option, first, second, 0, 0) == 0)


def install_filter() -> bool:
    """For this process and all its descendants. False on a processor or a kernel that cannot have it."""
    machine = _MACHINES.get(os.uname().machine)
    if machine is None or sys.maxsize < 2**32:
        return False
    rules = _rules(*machine)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    program = ctypes.create_string_buffer(struct.pack("HP", len(rules), ctypes.addressof(code)))
    return prctl(_PR_SET_NO_NEW_PRIVS, 1) and prctl(_PR_SET_SECCOMP, _MODE_FILTER, ctypes.addressof(program))


def _rules(column: int, architecture: int) -> list[tuple[int, int, int, int]]:
    """Classic BPF: an operation, how many rules to skip if true, how many if false, and an operand."""
    rules = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), _UNKNOWN]
    rules += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), _UNKNOWN]
    rules += [
        (_IF_EQUAL, 0, 1, _CLONE3),
        _UNKNOWN,
    ]  # a filter cannot read its flags; libc falls back on clone
    for number in (numbers[column] for numbers in REFUSED.values()):
        if number is not None:
            rules += [(_IF_EQUAL, 0, 1, number), _REFUSE]
    first_argument = (_LOAD, 0, 0, _FIRST_ARGUMENT)
    rules += [(_IF_EQUAL, 0, 4, _PRLIMIT[column]), first_argument, (_IF_EQUAL, 0, 1, 0), _ALLOW, _REFUSE]
    rules += [(_IF_EQUAL, 0, 3, _CLONE[column]), first_argument, (_IF_ANY_BIT, 0, 1, _CLONE_NEWUSER), _REFUSE]
    return [*rules, _ALLOW]


_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
if _prctl:
    _prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
