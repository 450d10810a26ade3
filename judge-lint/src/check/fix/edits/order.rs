//! The new order of a judge's fields.

use judge_order::{Field, Move};

use crate::check::project::{Expr, same_name};
use crate::check::rules::Case;
use crate::check::shapes::Origin;
use crate::prompt::Form;

/// The new order of one object.
pub struct Order<'a, 'p> {
    pub form: Option<Form>,
    pub names: Vec<&'a str>,
    /// The run of fields that change places.
    pub moved: Vec<(&'a str, &'a Origin<'p>)>,
    /// Each verdict that is cold here, with what it rests on; or the fields that hold them.
    pub cold: Vec<(&'a Field<Origin<'p>>, &'a Field<Origin<'p>>)>,
}

/// Each object of a reply that has to change.
pub fn orders<'a, 'p>(case: &Case<'a, 'p>) -> Vec<Order<'a, 'p>> {
    let shape = &case.shape;
    let name = |index: usize| shape.field(index).name.as_str();
    let order = |change: Move| {
        let pairs = shape.cold().filter_map(|pair| shape.siblings(pair));
        let here = pairs.filter(|pair| change.order.contains(&pair.verdict));
        Order {
            form: case.template.form,
            names: change.order.iter().map(|&index| name(index)).collect(),
            moved: moved(&change).iter().map(|&index| (name(index), case.origin(index))).collect(),
            cold: here.map(|pair| (shape.field(pair.verdict), shape.field(pair.basis))).collect(),
        }
    };
    shape.repair().into_iter().map(order).collect()
}

/// The fields that change places, in their new order, inside the fields that lead to them.
pub fn outline(case: &Case) -> Vec<Field> {
    fn of(object: usize, case: &Case, moves: &[Move]) -> Vec<Field> {
        let own = moves.iter().find(|it| it.object == object);
        let field = |index: usize| {
            let children = of(index, case, moves);
            let is_kept =
                !children.is_empty() || own.is_some_and(|own| moved(own).contains(&index));
            is_kept.then(|| Field::object(&case.shape.field(index).name, children))
        };
        case.shape.repaired(moves, object).into_iter().filter_map(field).collect()
    }
    of(0, case, &case.shape.repair())
}

fn moved(change: &Move) -> &[usize] {
    let mut before = change.order.clone();
    before.sort_unstable();
    let differs = |at: &usize| before[*at] != change.order[*at];
    let (first, last) = ((0..before.len()).find(differs), (0..before.len()).rfind(differs));
    &change.order[first.unwrap_or(0)..=last.unwrap_or(0)]
}

impl<'p> Order<'_, 'p> {
    pub fn moves(&self, name: &str) -> bool {
        self.moved.iter().any(|(moved, _)| same_name(moved, name))
    }

    /// The class, map or prompt that lists the fields.
    pub fn holder(&self) -> Expr<'p> {
        self.moved[0].1.holder()
    }

    /// The items that name a field, in the new order, if two of them name fields that move.
    pub fn arrange<'n, T>(&self, items: impl IntoIterator<Item = (&'n str, T)>) -> Option<Vec<T>> {
        let rank = |name| self.names.iter().position(|own| own.eq_ignore_ascii_case(name));
        let ranked = items.into_iter().filter_map(|(name, item)| Some((rank(name)?, item)));
        let mut ranked: Vec<_> = ranked.collect();
        let moving = ranked.iter().filter(|(rank, _)| self.moves(self.names[*rank])).count();
        ranked.sort_by_key(|(rank, _)| *rank);
        (moving > 1).then(|| ranked.into_iter().map(|(_, item)| item).collect())
    }
}
