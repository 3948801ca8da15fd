"""Corpora by methods by seeds, from one config file to tables and a plot."""
