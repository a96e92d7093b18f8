"""Make: checks that run the learner's code, and the code that they start from."""
