//! How a saved factor was made.

use serde::{Deserialize, Serialize};

use super::checksum::Digest;
use crate::factor::triangle::Route;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RouteRecord {
    Cholesky,
    /// Cholesky of rows so well conditioned that it has the accuracy of QR.
    EasyCholesky,
    Qr,
}

impl Digest for RouteRecord {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        (*self as u64).digest(hasher);
    }
}

impl From<Route> for RouteRecord {
    fn from(route: Route) -> Self {
        match route {
            Route::Cholesky => Self::Cholesky,
            Route::EasyCholesky => Self::EasyCholesky,
            Route::Qr => Self::Qr,
        }
    }
}

impl From<RouteRecord> for Route {
    fn from(record: RouteRecord) -> Self {
        match record {
            RouteRecord::Cholesky => Self::Cholesky,
            RouteRecord::EasyCholesky => Self::EasyCholesky,
            RouteRecord::Qr => Self::Qr,
        }
    }
}
