from loopkit.lessons.clinic.take_home import take_home_close, take_home_trim
from loopkit.lessons.clinic.widget import check, show_code, waiting_room

__all__ = ["check", "show_code", "take_home_close", "take_home_trim", "waiting_room"]
