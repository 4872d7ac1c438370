"""Writes a root file system with this Python and pip to standard output, for `docker import`."""

import importlib.util
import re
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

PREFIX = Path("/usr/local")
LEFT_OUT = re.compile(
    r"/(test|idlelib|tkinter|lib2to3|ensurepip|(site|dist)-packages|config-[^/]*|EXTERNALLY-MANAGED"
    r"|sitecustomize.py|[^/]*\.opt-\d\.pyc)$"
)
WHEELS_NEED = ("libstdc++.so.6", "libgcc_s.so.1", "libz.so.1", "libpthread.so.0", "libdl.so.2", "librt.so.1")


def shared_objects(binaries: list[Path]) -> set[str]:
    linked = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=False).stdout
    found = set(re.findall(r"(/\S+) \(0x", linked))
    libc = next(Path(path) for path in found if Path(path).name == "libc.so.6")
    return found | {str(libc.with_name(name)) for name in WHEELS_NEED}


def main() -> None:
    python = Path(sys.executable).resolve()
    library = Path(sysconfig.get_path("stdlib"))
    pip = importlib.util.find_spec("pip")
    assert pip and pip.origin, "the virtual environment has no pip"
    with tarfile.open(fileobj=sys.stdout.buffer, mode="w|", dereference=True) as archive:
        archive.add(python, PREFIX / "bin/python3")
        target = PREFIX / "lib" / library.name
        archive.add(library, target, filter=lambda entry: None if LEFT_OUT.search(entry.name) else entry)
        archive.add(Path(pip.origin).parent, target / "pip")
        for path in sorted(shared_objects([python, *library.glob("lib-dynload/*.so")])):
            ours = Path(path).resolve().is_relative_to(sys.base_prefix) and sys.base_prefix != "/usr"
            archive.add(path, f"/usr/lib/{Path(path).name}" if ours else path)
        scratch = tarfile.TarInfo("tmp")
        scratch.type, scratch.mode = tarfile.DIRTYPE, 0o1777
        archive.addfile(scratch)


if __name__ == "__main__":
    main()
