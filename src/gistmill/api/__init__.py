"""The Python interface: scikit-learn estimators, stores and exported models."""
