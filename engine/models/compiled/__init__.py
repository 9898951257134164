"""What the models' Numba kernels share. Importing it takes a while, so callers do it late."""

from engine.base.libraries import library

library("numba")
