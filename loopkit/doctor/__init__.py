"""Explains, offline, what is wrong with a request: what the API rejects, and what it accepts to your cost."""

from loopkit.doctor.examine import diagnose
from loopkit.doctor.reading import Unreadable
from loopkit.doctor.report import Diagnosis, Finding

__all__ = ["Diagnosis", "Finding", "Unreadable", "diagnose"]
