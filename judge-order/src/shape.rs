//! The rule at run time, over an owned tree of fields.

use crate::{Kind, Node, Role, Vocabulary, resolve};

/// A field of a reply. `data` is the caller's own, such as a source span.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field<T = ()> {
    /// The name on the wire.
    pub name: String,
    pub kind: Kind,
    /// What the model is told about it: a description or a placeholder. May be empty.
    pub description: String,
    /// May be left out or null.
    pub optional: bool,
    /// The role that the user gave it.
    pub mark: Option<Role>,
    /// The fields of an object, or of a list's items.
    pub children: Vec<Field<T>>,
    pub data: T,
}

impl<T: Default> Field<T> {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Field::with_data(name, kind, T::default())
    }

    pub fn object(name: impl Into<String>, children: Vec<Self>) -> Self {
        Field { children, ..Field::new(name, Kind::Object) }
    }
}

impl<T> Field<T> {
    pub fn with_data(name: impl Into<String>, kind: Kind, data: T) -> Self {
        Field {
            name: name.into(),
            kind,
            description: String::new(),
            optional: false,
            mark: None,
            children: Vec::new(),
            data,
        }
    }

    /// A copy of these fields without the caller's data.
    pub fn bare(fields: &[Self]) -> Vec<Field> {
        let bare = |field: &Self| Field {
            description: field.description.clone(),
            optional: field.optional,
            mark: field.mark,
            children: Field::bare(&field.children),
            ..Field::new(&field.name, field.kind)
        };
        fields.iter().map(bare).collect()
    }

    /// How many fields these are, with those inside them.
    pub fn count(fields: &[Self]) -> usize {
        fields.iter().map(|field| 1 + Field::count(&field.children)).sum()
    }
}

/// A verdict and the reasoning (or else evidence) that it rests on, as indices into a [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub verdict: usize,
    pub basis: usize,
}

/// A tree of fields with the rule applied. Indices count fields in pre-order, from 1.
#[derive(Debug)]
pub struct Shape<'a, T = ()> {
    nodes: Vec<Node>,
    fields: Vec<&'a Field<T>>,
}

impl<'a, T> Shape<'a, T> {
    pub fn new(fields: &'a [Field<T>], vocabulary: &Vocabulary) -> Self {
        let mut shape = Shape { nodes: vec![Node::root(0)], fields: Vec::new() };
        shape.lower(fields, 0, vocabulary);
        resolve(&mut shape.nodes);
        shape
    }

    fn lower(&mut self, fields: &'a [Field<T>], parent: usize, vocabulary: &Vocabulary) {
        for field in fields {
            let name =
                vocabulary.read_described(&field.name, &field.description).marked(field.mark);
            self.nodes.push(Node::new(name, field.kind, parent, 0));
            self.fields.push(field);
            self.lower(&field.children, self.fields.len(), vocabulary);
        }
        self.nodes[parent].end = self.nodes.len();
    }

    /// The resolved nodes; index 0 is the reply itself.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn field(&self, index: usize) -> &'a Field<T> {
        self.fields[index - 1]
    }

    /// The dotted wire path of a field, such as `claims.verdict`.
    pub fn path(&self, index: usize) -> String {
        let names: Vec<_> = self.lineage(index).iter().map(|&at| &*self.field(at).name).collect();
        names.join(".")
    }

    /// The fields that lead from the top of the reply down to `index`, itself included.
    pub fn lineage(&self, index: usize) -> Vec<usize> {
        let upward = std::iter::successors(Some(index), |&at| Some(self.nodes[at].parent));
        let mut lineage: Vec<_> = upward.take_while(|&at| at != 0).collect();
        lineage.reverse();
        lineage
    }

    /// The fields directly inside an object; 0 is the reply itself.
    pub fn children(&self, object: usize) -> impl Iterator<Item = usize> {
        let within = move |field: usize| (field < self.nodes[object].end).then_some(field);
        std::iter::successors(within(object + 1), move |&field| within(self.nodes[field].end))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (1..self.nodes.len()).filter(move |&index| self.nodes[index].role == role)
    }

    /// Every verdict that has something to rest on.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let nodes = self.nodes.iter().enumerate();
        nodes.filter_map(|(verdict, node)| Some(Pair { verdict, basis: node.basis? }))
    }

    /// Every verdict that precedes what it rests on.
    pub fn cold(&self) -> impl Iterator<Item = Pair> {
        self.pairs().filter(|pair| self.nodes[pair.verdict].is_cold(pair.verdict))
    }

    /// The cold pairs as a person would tell them, the plainest first.
    ///
    /// A verdict ahead of its own evidence is plainer than one ahead of reasoning elsewhere, and
    /// `severity_reason` is said to explain `severity`, though the verdicts before that rest on it too.
    pub fn cold_to_report(&self) -> Vec<Pair> {
        let nodes = &self.nodes;
        let with_own_evidence = |Pair { verdict, basis }| {
            let object = nodes[verdict].parent;
            let own = self.children(object).find(|&it| nodes[it].is(Role::Evidence))?;
            (own > verdict && basis >= nodes[object].end).then_some(Pair { verdict, basis: own })
        };
        let mut cold: Vec<_> = self.cold().collect();
        let is_named = |it: &Pair| nodes[it.basis].name.is_named_after(&nodes[it.verdict].name);
        let named: Vec<_> = cold.iter().copied().filter(is_named).collect();
        cold.retain(|it| is_named(it) || named.iter().all(|other| other.basis != it.basis));
        self.cold().filter_map(with_own_evidence).chain(cold).collect()
    }

    pub fn is_cold(&self) -> bool {
        self.cold().next().is_some()
    }

    /// The two fields of one object that hold a pair's verdict and basis, and so set their order.
    pub fn siblings(&self, pair: Pair) -> Option<Pair> {
        let mut lineages = self.lineage(pair.verdict).into_iter().zip(self.lineage(pair.basis));
        lineages.find(|(a, b)| a != b).map(|(verdict, basis)| Pair { verdict, basis })
    }
}
