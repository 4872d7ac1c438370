"""The process in which an oracle runs.

It may run under the user's interpreter, so it needs only the standard library of Python 3.9. It must
leave the names `app`, `engine` and `sandbox` to the user's project, so its imports are relative.
"""
