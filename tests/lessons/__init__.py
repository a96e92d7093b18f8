"""One file for each notebook. The right answer to a prediction stands here and nowhere else.

PREDICTIONS and CLAIMS are about the notebook. ALSO_RIGHT is a second solution to its exercise, and WRONG
lists known mistakes with the message that each one gets.
"""
