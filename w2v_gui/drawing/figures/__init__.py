"""Figures as data, which are drawn afresh for the screen and for paper."""
