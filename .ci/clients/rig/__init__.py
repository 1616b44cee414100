"""Runs real agent clients against a mock model. `.ci/clients/run` starts it."""
