"""Started by path, under any interpreter. It loads this folder as a package of a private name."""

import importlib
import os
import sys
import types

PACKAGE = "_rulehunt_runner"

if __name__ == "__main__" and sys.version_info >= (3, 9):
    here = os.path.dirname(os.path.realpath(__file__))
    package = types.ModuleType(PACKAGE)
    package.__path__ = [here, os.path.join(here, "..", "..", "..", "sandbox")]
    sys.modules[PACKAGE] = package
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    importlib.import_module(PACKAGE + ".serve").main()
