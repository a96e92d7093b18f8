"""Predict and Run: a question about code whose output waits for the answer."""
