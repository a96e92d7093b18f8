from loopkit.lessons.conversations.exercise import make
from loopkit.lessons.conversations.predictions import longer_chat, same_client
from loopkit.lessons.conversations.puzzle import three_faulty_agents
from loopkit.lessons.conversations.widget import investigate

__all__ = ["investigate", "longer_chat", "make", "same_client", "three_faulty_agents"]
