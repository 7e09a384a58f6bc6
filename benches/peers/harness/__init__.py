"""Compares the speed and accuracy of ndarray-ols with its peers. Start it with `../run`."""
