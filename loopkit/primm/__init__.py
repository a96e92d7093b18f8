"""Predictions, exercises and views. It knows no lesson."""
