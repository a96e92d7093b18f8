"""Run once in the fork server: the imports and first uses that every notebook would repeat."""

import gc
import unittest.mock  # noqa: F401

import ipykernel.debugger
import ipykernel.kernelapp  # noqa: F401
import IPython.core.completerlib
import IPython.core.debugger
import IPython.core.oinspect  # noqa: F401
import ipywidgets  # noqa: F401
import pytest  # noqa: F401  (multiprocessing imports the parent's main script in each child)

from loopkit import after, connect, predict, simulate  # noqa: F401
from loopkit.lessons import errors_and_retries  # noqa: F401  (it imports the earlier stages of the loop)
from loopkit.lessons.toolbox import WEATHER_TOOL
from loopkit.primm.views import elements
from loopkit.simulator.models import DEFAULT_MODEL

question = {"role": "user", "content": "What is the weather in Oslo?"}
simulate().messages.create(model=DEFAULT_MODEL, max_tokens=99, tools=[WEATHER_TOOL], messages=[question])
for template in elements.TEMPLATES.glob("*.html"):
    elements._environment().get_template(template.name)
gc.freeze()
