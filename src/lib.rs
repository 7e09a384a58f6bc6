//! Linear regression on ndarray.
