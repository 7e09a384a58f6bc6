//! A plan sent to the scheduler keeps a table's folder but loses its glob, so `sales/2024-*.parquet`
//! would fit every year. The client therefore names the files.

use std::sync::Arc;

use datafusion::catalog::Session;
use datafusion::common::tree_node::{Transformed, TreeNodeRecursion};
use datafusion::common::{Result, plan_datafusion_err, plan_err};
use datafusion::datasource::listing::{ListingTable, ListingTableConfig, ListingTableUrl};
use datafusion::datasource::{TableProvider, provider_as_source, source_as_provider};
use datafusion::logical_expr::{LogicalPlan, TableSource};
use futures::TryStreamExt;

/// The plan with each glob replaced by its files.
pub(crate) async fn expand_globs(plan: &LogicalPlan, session: &dyn Session) -> Result<LogicalPlan> {
    let mut sources = Vec::new();
    plan.apply_with_subqueries(|node| {
        if let LogicalPlan::TableScan(scan) = node {
            sources.push(Arc::clone(&scan.source));
        }
        Ok(TreeNodeRecursion::Continue)
    })?;
    let mut replacements = Vec::new();
    for source in sources {
        if let Some(expanded) = expand(&source, session).await? {
            replacements.push((source, expanded));
        }
    }
    let plan = plan.clone().transform_up_with_subqueries(|mut node| {
        if let LogicalPlan::TableScan(scan) = &mut node
            && let Some((_, new)) = replacements
                .iter()
                .find(|(old, _)| Arc::ptr_eq(old, &scan.source))
        {
            scan.source = Arc::clone(new);
            return Ok(Transformed::yes(node));
        }
        Ok(Transformed::no(node))
    })?;
    Ok(plan.data)
}

/// The same table as a list of files, if it has a glob.
async fn expand(
    source: &Arc<dyn TableSource>,
    session: &dyn Session,
) -> Result<Option<Arc<dyn TableSource>>> {
    let provider = source_as_provider(source)?;
    let has_glob = |table: &&ListingTable| {
        table
            .table_paths()
            .iter()
            .any(|path| path.get_glob().is_some())
    };
    let Some(table) = provider.downcast_ref::<ListingTable>().filter(has_glob) else {
        return Ok(None);
    };
    let options = table.options();
    let files = list(table.table_paths(), &options.file_extension, session).await?;
    if !options.table_partition_cols.is_empty() {
        // Such a table must keep its folder. DataFusion adds a glob of its own that leaves out nothing.
        let folder =
            |path: &ListingTableUrl| ListingTableUrl::try_new(path.get_url().clone(), None);
        let folders: Vec<_> = table
            .table_paths()
            .iter()
            .map(folder)
            .collect::<Result<_>>()?;
        if list(&folders, &options.file_extension, session)
            .await?
            .len()
            == files.len()
        {
            return Ok(None);
        }
        return plan_err!(
            "on a cluster, a table with partition columns is all the files of its folder: choose rows with WHERE"
        );
    }
    if files.is_empty() {
        return plan_err!("no file in {} matches the glob", table.table_paths()[0]);
    }
    let config = ListingTableConfig::new_with_multi_paths(files)
        .with_listing_options(options.clone())
        .with_schema(table.schema());
    Ok(Some(provider_as_source(Arc::new(ListingTable::try_new(
        config,
    )?))))
}

async fn list(
    paths: &[ListingTableUrl],
    extension: &str,
    session: &dyn Session,
) -> Result<Vec<ListingTableUrl>> {
    let mut files = Vec::new();
    for path in paths {
        let store = session.runtime_env().object_store(path)?;
        let mut listing = path.list_all_files(session, &store, extension).await?;
        while let Some(file) = listing.try_next().await? {
            let mut url = path.get_url().clone();
            url.path_segments_mut()
                .map_err(|()| plan_datafusion_err!("{path} is no folder"))?
                .clear()
                .extend(file.location.parts());
            files.push(ListingTableUrl::try_new(url, None)?);
        }
    }
    Ok(files)
}
