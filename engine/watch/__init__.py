"""Immutable records of a run at one moment. Views draw them and do no maths."""
