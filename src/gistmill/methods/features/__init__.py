"""Hybrid feature selection, and the LSTM that reads the selected features."""
