//! Functions, classes and variables, which the three grammars name alike.

use tree_sitter::Node;

use super::{Lowering, part, parts, parts_of};
use crate::check::syntax::{CONSTRUCTOR, Class, Dispatch, ExprId};

impl<'a> Lowering<'a> {
    pub(super) fn function(&mut self, node: Node, own_name: &str) -> ExprId {
        let (id, outer) = self.out.enter_function(node.byte_range());
        self.out.bind_self(own_name, node.start_byte());
        for name in self.type_params(node) {
            self.out.type_param(name);
        }
        for param in parts_of(node, "parameters") {
            self.param(param);
        }
        self.all(part(node, "constructor_initializer").into_iter().collect());
        self.all(part(node, "modifiers").into_iter().collect());
        if self.field(node, "body").is_none() {
            self.out.set_dispatch(Dispatch::Abstract);
        }
        self.out.leave(outer);
        let is_constructor = node.kind() == "constructor_declaration";
        let name = if is_constructor { CONSTRUCTOR } else { self.text_of(node, "name") };
        self.out.bind_item(name, id, node.byte_range());
        self.out.opaque(node.byte_range())
    }

    /// `super(..)` or `: base(..)`, as a call of the base class.
    pub(super) fn base_call(&mut self, call: Node) -> Option<ExprId> {
        let mut outward = std::iter::successors(call.parent(), Node::parent).take(4);
        let bases =
            outward.find_map(|class| part(class, "superclass").or(part(class, "base_list")))?;
        let (base, given) = (self.expr(bases.named_child(0)?), parts(part(call, "argument_list")?));
        let args = self.arguments(given);
        Some(self.out.call(base, args, call.byte_range()))
    }

    fn param(&mut self, param: Node) {
        if self.text(param).starts_with("this ") {
            return self.out.set_dispatch(Dispatch::Extension);
        }
        let names = self.texts_of(param, "name");
        if names.is_empty() {
            self.out.param("_");
        }
        for name in names {
            self.out.param(name);
            self.note_type(name, param);
        }
    }

    /// Notes that `name` has the type that `declaration` gives.
    pub(super) fn note_type(&mut self, name: &str, declaration: Node) {
        // A struct written in place has no methods, and must not be lowered twice.
        if !self.text_of(declaration, "type").contains('{')
            && let Some(ty) = self.field(declaration, "type")
        {
            self.out.note_type(name, ty);
        }
    }

    /// A variable or field of Java or C#, with each of its declarators.
    pub(super) fn variables(&mut self, declaration: Node, are_fields: bool) {
        for declarator in parts(declaration) {
            if declarator.kind() != "variable_declarator" {
                continue;
            }
            let (name, at) = (self.text_of(declarator, "name"), declarator.byte_range());
            self.note_type(name, declaration);
            let value = parts(declarator).into_iter().skip(1).last();
            match value.map(|value| self.expr(value)) {
                Some(value) if are_fields => self.out.bind_item(name, value, at),
                Some(value) => drop(self.out.bind(name, value, at)),
                None => drop(self.out.declare(name)),
            }
        }
    }

    fn type_params(&self, node: Node) -> Vec<&'a str> {
        let list = part(node, "type_parameter_list").or_else(|| part(node, "type_parameters"));
        let names = |param: Node| match part(param, "type_identifier") {
            Some(name) if param.kind() == "type_parameter" => vec![self.text(name)],
            _ => self.texts_of(param, "name"),
        };
        list.map_or_else(Vec::new, parts).into_iter().flat_map(names).collect()
    }

    /// Declares a class. `read` fills it in from inside its scope.
    pub(super) fn class(
        &mut self,
        node: Node,
        read: impl FnOnce(&mut Self, &mut Class),
    ) -> Option<ExprId> {
        let name = node.child_by_field_name("name")?;
        let outer = self.out.enter_class(self.text(name), node.kind() == "type_spec");
        let mut class = Class {
            name: self.text(name).into(),
            name_span: name.byte_range(),
            type_params: self.type_params(node).iter().map(|name| self.out.declare(name)).collect(),
            ..Class::default()
        };
        read(self, &mut class);
        self.out.leave_class(outer, class, node.byte_range());
        Some(self.out.opaque(node.byte_range()))
    }
}
