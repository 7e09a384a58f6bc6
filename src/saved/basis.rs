//! A saved basis: the part of the factor that inference needs.

use super::check::{Checked, require};
use super::checksum::record;
use super::number::{Number, numbers, pack_triangle, unpack_matrix, unpack_triangle};
use crate::solve::solution::{Basis, Relations};

record! {
    pub(super) struct BasisRecord {
        columns: Vec<usize>,
        triangle: Vec<Number>,
        involved: Vec<usize>,
        dropped: Vec<usize>,
        /// For each dropped feature, a term for each involved one.
        terms: Vec<Number>,
    }
}

impl BasisRecord {
    pub fn new(
        Basis {
            columns,
            r,
            relations,
        }: &Basis,
    ) -> Self {
        Self {
            columns: columns.clone(),
            triangle: pack_triangle(r),
            involved: relations.involved.clone(),
            dropped: relations.dropped.clone(),
            terms: numbers(relations.terms.as_slice()),
        }
    }

    pub fn load(self, features: usize, rank: usize) -> Checked<Basis> {
        let Self {
            columns,
            triangle,
            involved,
            dropped,
            terms,
        } = self;
        for list in [&columns, &involved, &dropped] {
            require(
                list.is_sorted_by(|a, b| a < b) && list.iter().all(|&j| j < features),
                "a list of features must be in range and in rising order",
            )?;
        }
        require(
            columns.len() == rank,
            "the rank must be the number of independent features",
        )?;
        let is_independent = |j: &usize| columns.binary_search(j).is_ok();
        require(
            involved.iter().all(is_independent) && !dropped.iter().any(is_independent),
            "relations must give dependent features in terms of independent ones",
        )?;
        let r = unpack_triangle(&triangle, rank)?;
        require(
            (0..rank).all(|j| r[(j, j)] != 0.0),
            "the factor of the independent features must be invertible",
        )?;
        let terms = unpack_matrix(&terms, involved.len(), dropped.len())?;
        Ok(Basis {
            columns,
            r,
            relations: Relations {
                involved,
                dropped,
                terms,
            },
        })
    }
}
