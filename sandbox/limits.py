"""What one candidate may use. Both the launchers and the worker read this."""

MEMORY_BYTES = 1024 * 2**20
MAX_TASKS = 64  # processes and threads
MAX_OPEN_FILES = 64
SCRATCH_BYTES = 16 * 2**20
SCRATCH_FILES = 4096
MAX_OUTPUT_BYTES = 16 * 2**20
MAX_PRINTED = 8000  # characters
NOBODY = 65534  # the user and group inside a sandbox
