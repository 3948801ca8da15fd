"""scikit-learn estimators that take raw text."""
