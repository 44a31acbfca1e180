"""Surveying a rule, hunting for new rules, and watching what turns up."""
