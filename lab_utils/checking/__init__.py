"""Checking an answer: observe what it returns, then judge that against recorded numbers."""
