from loopkit.lessons.the_loop.exercise import make
from loopkit.lessons.the_loop.predictions import cap_of_one, chain_of_three
from loopkit.lessons.the_loop.widget import investigate

__all__ = ["cap_of_one", "chain_of_three", "investigate", "make"]
