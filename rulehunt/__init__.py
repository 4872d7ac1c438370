"""Find the program behind input/output examples. The names in `__all__` are the whole public API.

Nothing here imports `app`, `engine` or `sandbox`, since the caller may have modules of those names.
"""

from rulehunt._functions import find, load, run
from rulehunt._method import Example, Hunt, Program
from rulehunt._results import Error, Job, Result

__all__ = ["Error", "Example", "Hunt", "Job", "Program", "Result", "find", "load", "run"]
