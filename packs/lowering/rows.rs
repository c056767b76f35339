//! A question about rows, as `rows` and the built-ins that follow it.

use super::*;
use crate::meaning::Inquiry;
use crate::registry::{Args, Fault};
use crate::rows::{Condition, Function, Grouping, Measure, Order, Summary};

/// One command's arguments in the making.
pub struct Line(pub Args);

impl Line {
    pub fn of<C: HasSpec>() -> Self {
        Self(Args::selected(&C::SPEC.forms[0]))
    }

    pub fn each(
        &mut self,
        flag: &str,
        values: impl IntoIterator<Item: ToString>,
    ) -> Result<&mut Self, Fault> {
        values.into_iter().try_for_each(|value| self.0.apply(&[flag, "{}"], &value.to_string()))?;
        Ok(self)
    }

    pub fn switch(&mut self, flag: &str, is_wanted: bool) -> Result<&mut Self, Fault> {
        is_wanted.then(|| self.0.apply(&[flag], "")).transpose()?;
        Ok(self)
    }

    fn conditions(&mut self, conditions: &[Condition]) -> Result<&mut Self, Fault> {
        self.each("--where", conditions)
    }

    fn order(&mut self, order: &Order, may_tie: bool) -> Result<&mut Self, Fault> {
        let is_sorted = !order.columns.is_empty();
        self.each("--sort", &order.columns)?.switch("--descending", is_sorted && order.is_descending)?;
        self.each("--limit", order.limit)?.switch("--ties", is_sorted && order.keeps_ties && may_tie)
    }

    fn summary(&mut self, summary: &Summary) -> Result<&mut Self, Fault> {
        for measure in &summary.measures {
            match measure {
                Measure::Count => self.switch("--count", true),
                Measure::Of(Function::Sum, column) => self.each("--sum", [column]),
                Measure::Of(Function::Mean, column) => self.each("--mean", [column]),
                Measure::Of(Function::Min, column) => self.each("--min", [column]),
                Measure::Of(Function::Max, column) => self.each("--max", [column]),
                Measure::Of(Function::Distinct, column) => self.each("--count-distinct", [column]),
            }?;
        }
        for grouping in &summary.groupings {
            match grouping {
                Grouping::Column(column) => self.each("--by", [column]),
                Grouping::Period(unit, column) => self.each("--per", [unit.name()])?.each("--on", column),
            }?;
        }
        Ok(self)
    }
}

pub fn row_stages(inquiry: &Inquiry) -> Result<Vec<Args>, Unable> {
    let dates =
        inquiry.is_day_first.map(|is_day_first| if is_day_first { "day-first" } else { "month-first" });
    let mut rows = Line::of::<ReadRows>();
    rows.switch("--rotated", inquiry.is_rotated)?.each("--dates", dates)?.conditions(&inquiry.conditions)?;
    let mut later = Vec::new();
    if let Some(summary) = &inquiry.summary {
        let mut summarize = Line::of::<Summarize>();
        summarize.summary(summary)?.conditions(&inquiry.kept_groups)?.order(&inquiry.order, true)?;
        later.push(summarize.0);
    } else {
        rows.order(&inquiry.order, !inquiry.is_distinct)?.each("--last", inquiry.last)?;
        rows.each("--column", &inquiry.columns)?.switch("--distinct", inquiry.is_distinct)?;
    }
    later.extend(inquiry.is_description.then(|| Line::of::<DescribeRows>().0));
    if let Some(target) = &inquiry.save {
        later.push(Line::of::<SaveRows>().each("--to", [target])?.0.clone());
    }
    let mut stages = Stages([rows.0].into_iter().chain(later).collect());
    stages.feed(&inquiry.paths)?;
    Ok(stages.0)
}

pub fn value_stages(path: &str, key: &str) -> Result<Vec<Args>, Unable> {
    let mut stages = Stages(vec![Line::of::<ShowJson>().each("--key", [key])?.0.clone()]);
    stages.feed(&[path.into()])?;
    Ok(stages.0)
}
