//! The aggregate as the planner sees it.

use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Field, FieldRef};
use datafusion::common::{Result, not_impl_err, plan_err};
use datafusion::execution::FunctionRegistry;
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::utils::{AggregateOrderSensitivity, format_state_name};
use datafusion::logical_expr::{
    Accumulator, AggregateUDFImpl, GroupsAccumulator, Signature, Volatility,
};

use crate::bytes;
use crate::groups::Groups;
use crate::ungrouped::Ungrouped;
use crate::variant::Variant;

/// Adds `ols` and its [variants](crate) to a session or its state.
///
/// On Ballista, the client, the scheduler and every executor need them.
///
/// # Errors
/// Those of the registry, if it takes no new functions.
pub fn register(registry: &mut dyn FunctionRegistry) -> Result<()> {
    for variant in Variant::all() {
        let function = LeastSquares {
            variant,
            name: variant.name(),
            signature: Signature::user_defined(Volatility::Immutable),
        };
        registry.register_udaf(Arc::new(function.into()))?;
    }
    Ok(())
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct LeastSquares {
    variant: Variant,
    name: String,
    signature: Signature,
}

impl LeastSquares {
    fn check_count(&self, arguments: usize) -> Result<()> {
        let leading = self.variant.leading_arguments();
        if arguments <= leading.len() {
            let (name, leading) = (&self.name, leading.join(", "));
            return plan_err!("{name} needs at least one feature: {name}({leading}, x1, ...)");
        }
        Ok(())
    }

    fn groups(&self, args: &AccumulatorArgs) -> Result<Groups> {
        if args.is_distinct {
            return not_impl_err!("{} takes no DISTINCT: use a subquery", self.name);
        }
        self.check_count(args.exprs.len())?;
        let spacings: Vec<f64> = args
            .expr_fields
            .iter()
            .map(|it| spacing(it.data_type()))
            .collect();
        Ok(Groups::new(self.variant, spacings))
    }
}

/// The type in which an argument arrives. Narrow floats stay so, for the rank rule to know their rounding.
fn coerced(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Dictionary(_, values) => coerced(values),
        DataType::Float16 | DataType::Float32 => data_type.clone(),
        _ => DataType::Float64,
    }
}

/// The gap from 1 to the next number of a coerced type.
fn spacing(data_type: &DataType) -> f64 {
    match data_type {
        DataType::Float16 => 1.0 / 1024.0,
        DataType::Float32 => f32::EPSILON.into(),
        _ => f64::EPSILON,
    }
}

fn is_number(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, values) => is_number(values),
        other => other.is_numeric() || other.is_null(),
    }
}

impl AggregateUDFImpl for LeastSquares {
    fn name(&self) -> &str {
        &self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn coerce_types(&self, types: &[DataType]) -> Result<Vec<DataType>> {
        self.check_count(types.len())?;
        match types.iter().position(|data_type| !is_number(data_type)) {
            Some(i) => plan_err!(
                "argument {} of {} is {}, but must be a number: cast it",
                i + 1,
                self.name,
                types[i]
            ),
            None => Ok(types.iter().map(coerced).collect()),
        }
    }

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(self.variant.output.data_type())
    }

    fn state_fields(&self, args: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        let name = format_state_name(args.name, "accumulator");
        Ok(vec![Arc::new(Field::new(name, bytes::DATA_TYPE, true))])
    }

    fn order_sensitivity(&self) -> AggregateOrderSensitivity {
        AggregateOrderSensitivity::Insensitive
    }

    fn accumulator(&self, args: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Ungrouped::new(self.groups(&args)?)))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(
        &self,
        args: AccumulatorArgs,
    ) -> Result<Box<dyn GroupsAccumulator>> {
        Ok(Box::new(self.groups(&args)?))
    }
}
