"""Predictions, widgets, exercises, views and progress. It knows no lesson."""
