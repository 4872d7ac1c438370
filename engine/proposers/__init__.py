"""Whatever comes up with programs, direct answers and oracle inputs."""
