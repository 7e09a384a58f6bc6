//! A window's `FILTER`, which does not reach the executors, moved into the function's first argument.

use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::common::{Result, plan_err};
use datafusion::logical_expr::expr_rewriter::NamePreserver;
use datafusion::logical_expr::{Expr, LogicalPlan, when};

use crate::variant::Variant;

/// The engine's functions that pass over a row whose first argument is NULL, as ours do.
const SKIP_NULLS: [&str; 5] = ["count", "sum", "avg", "min", "max"];

pub(crate) fn move_filters(plan: LogicalPlan) -> Result<LogicalPlan> {
    let plan = plan.transform_up_with_subqueries(|node| {
        // The nodes above know a window's result by the text of its expression.
        let names = NamePreserver::new(&node);
        node.map_expressions(|expression| {
            let name = names.save(&expression);
            Ok(expression
                .transform_up(move_filter)?
                .update_data(|moved| name.restore(moved)))
        })
    })?;
    Ok(plan.data)
}

fn move_filter(mut expression: Expr) -> Result<Transformed<Expr>> {
    let Expr::WindowFunction(window) = &mut expression else {
        return Ok(Transformed::no(expression));
    };
    let Some(filter) = window.params.filter.take() else {
        return Ok(Transformed::no(expression));
    };
    let name = window.fun.name();
    let skips_nulls = SKIP_NULLS.contains(&name) || Variant::all().any(|it| it.name() == name);
    match window.params.args.first_mut() {
        Some(first) if skips_nulls => *first = when(*filter, first.clone()).end()?,
        _ => {
            return plan_err!(
                "on a cluster, {name} takes no FILTER as a window function: put the condition in a CASE in its argument"
            );
        }
    }
    Ok(Transformed::yes(expression))
}
