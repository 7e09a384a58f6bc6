//! The aggregate, embedded and on a cluster of real processes.

mod distributed;
mod embedded;
mod sales;
mod servers;
