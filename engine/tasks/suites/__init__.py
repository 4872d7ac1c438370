"""The built-in suites. A new one is a file in this folder and an entry here."""

from engine.tasks.suites import arc, functions, io2code

SUITES = {suite.name: suite for suite in (*arc.SUITES, io2code.SUITE, functions.SUITE)}
