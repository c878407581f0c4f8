"""Carrying a grading folder of an earlier format into the record. Nothing else knows those formats."""
