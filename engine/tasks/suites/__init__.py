"""The built-in suites. A new one is a file in this folder and a line here."""

from engine.tasks.suites import arc

SUITES = {suite.name: suite for suite in (*arc.SUITES,)}
