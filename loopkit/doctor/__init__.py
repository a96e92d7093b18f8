"""Explains, offline, what the API rejects in a request, and the loop bugs that it accepts."""

from loopkit.doctor.examine import diagnose
from loopkit.doctor.printed_values import Unreadable
from loopkit.doctor.report import Diagnosis, Finding

__all__ = ["Diagnosis", "Finding", "Unreadable", "diagnose"]
