"""A stand-in for the Messages API: request in, response out. It knows no Jupyter and no lesson."""
