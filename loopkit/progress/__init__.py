"""The learner's answers and passes, and the report on them. It knows no Jupyter."""
