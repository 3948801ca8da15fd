"""Measures of the plagiarism checker, for configs with `task = "plagiarism"`."""
