//! What each tree-sitter grammar calls the things that an outline is made of.

use std::sync::OnceLock;

use tree_sitter::Node;

use super::SymbolKind::{self, Class, Enum, Function, Interface, Method, Struct, Trait, Type};

/// A language whose symbols are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumCount)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
    Rust,
    Java,
}

/// What a kind of node means for the outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Definition(SymbolKind),
    /// Gives a name to a value, which may be a function, a class or an object with methods.
    Binding,
    /// Qualifies the names inside it, but is no symbol. True if its functions are methods.
    Scope(bool),
    Sequence,
    /// Stands before a definition and belongs to it.
    Attribute,
    Comment,
    /// A literal in which white space counts.
    Text,
}

use Role::{Attribute, Binding, Comment, Definition, Scope, Sequence, Text};

const PYTHON: &[(Role, &[&str])] = &[
    (Definition(Function), &["function_definition"]),
    (Definition(Class), &["class_definition"]),
    (Sequence, &["module", "block"]),
    (Attribute, &["decorator"]),
    (Comment, &["comment", "line_continuation"]),
    (Text, &["string"]),
];

const SCRIPT: &[(Role, &[&str])] = &[
    (Definition(Function), &["function_declaration", "generator_function_declaration"]),
    (Definition(Method), &["method_definition", "abstract_method_signature"]),
    (Definition(Class), &["class_declaration", "abstract_class_declaration"]),
    (Definition(Interface), &["interface_declaration"]),
    (Definition(Enum), &["enum_declaration"]),
    (Definition(Type), &["type_alias_declaration"]),
    (Binding, &["variable_declarator", "pair", "assignment_expression", "export_statement"]),
    (Binding, &["field_definition", "public_field_definition"]),
    (Scope(false), &["internal_module"]),
    (Sequence, &["program", "class_body", "statement_block"]),
    (Attribute, &["decorator"]),
    (Comment, &["comment", "jsx_text"]),
    (Text, &["string", "template_string"]),
];

const GO: &[(Role, &[&str])] = &[
    (Definition(Function), &["function_declaration"]),
    (Definition(Method), &["method_declaration"]),
    (Definition(Type), &["type_spec"]),
    (Sequence, &["source_file", "statement_list"]),
    (Comment, &["comment"]),
    (Text, &["interpreted_string_literal", "raw_string_literal"]),
];

const RUST: &[(Role, &[&str])] = &[
    (Definition(Function), &["function_item", "function_signature_item", "macro_definition"]),
    (Definition(Struct), &["struct_item", "union_item"]),
    (Definition(Enum), &["enum_item"]),
    (Definition(Trait), &["trait_item"]),
    (Scope(true), &["impl_item"]),
    (Scope(false), &["mod_item"]),
    (Sequence, &["source_file", "declaration_list", "block"]),
    (Attribute, &["attribute_item"]),
    (Comment, &["line_comment", "block_comment"]),
    (Text, &["string_literal", "raw_string_literal"]),
];

const JAVA: &[(Role, &[&str])] = &[
    (
        Definition(Method),
        &["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
    ),
    (Definition(Class), &["class_declaration", "record_declaration"]),
    (Definition(Interface), &["interface_declaration", "annotation_type_declaration"]),
    (Definition(Enum), &["enum_declaration"]),
    (Sequence, &["program", "class_body", "interface_body", "block"]),
    (Comment, &["line_comment", "block_comment"]),
    (Text, &["string_literal"]),
];

impl Language {
    /// The language of the file at `path`, unless its name says that a tool wrote it.
    pub fn of(path: &str) -> Option<Self> {
        let (stem, extension) = path.rsplit_once('.')?;
        if [".min", ".bundle", ".pb", "_pb2"].iter().any(|mark| stem.ends_with(mark)) {
            return None;
        }
        Some(match extension {
            "py" | "pyi" => Self::Python,
            "js" | "mjs" | "cjs" if path.split('/').any(|folder| folder == "dist") => return None,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "java" => Self::Java,
            _ => return None,
        })
    }

    pub(super) fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
        }
        .into()
    }

    /// A short statement that is valid in every [`Role::Sequence`].
    pub(super) fn placeholder(self) -> &'static str {
        match self {
            Self::Python => "pass",
            Self::JavaScript | Self::TypeScript | Self::Tsx => "_",
            Self::Go => "var _ int",
            Self::Rust => "use a;",
            Self::Java => "int a;",
        }
    }

    /// The role of each kind of node, by its id.
    pub(super) fn roles(self) -> &'static [Role] {
        const COUNT: usize = <Language as strum::EnumCount>::COUNT;
        static ROLES: [OnceLock<Vec<Role>>; COUNT] = [const { OnceLock::new() }; COUNT];
        ROLES[self as usize].get_or_init(|| {
            let table = match self {
                Self::Python => PYTHON,
                Self::JavaScript | Self::TypeScript | Self::Tsx => SCRIPT,
                Self::Go => GO,
                Self::Rust => RUST,
                Self::Java => JAVA,
            };
            let grammar = self.grammar();
            let role_of = |id| {
                let name =
                    grammar.node_kind_for_id(id).filter(|_| grammar.node_kind_is_named(id))?;
                table.iter().find(|(_, names)| names.contains(&name)).map(|(role, _)| *role)
            };
            (0..grammar.node_kind_count() as u16)
                .map(|id| role_of(id).unwrap_or(Role::Plain))
                .collect()
        })
    }
}

/// A node that gives its name to what is inside it.
pub(super) struct Named<'tree> {
    pub name: String,
    /// `None` for a mere scope.
    pub kind: Option<SymbolKind>,
    pub has_methods: bool,
    pub parameters: Option<Node<'tree>>,
}

const LONGEST_NAME: usize = 200;

/// The name that `node` defines, if it defines one.
pub(super) fn named<'tree>(node: Node<'tree>, role: Role, source: &[u8]) -> Option<Named<'tree>> {
    let text = |node: Node| {
        let bytes = source
            .get(node.byte_range())
            .filter(|bytes| (1..=LONGEST_NAME).contains(&bytes.len()))?;
        Some(String::from_utf8_lossy(bytes).trim_matches(['"', '\'']).to_owned())
    };
    let field = |name: &str| node.child_by_field_name(name);
    let (name, kind, callable) = match role {
        Definition(kind) => {
            let name = text(field("name")?)?;
            let receiver =
                field("receiver").and_then(|list| list.named_child(0)).and_then(type_name);
            let kind = match field("type").filter(|_| kind == Type).map(|body| body.kind()) {
                Some("struct_type") => Struct,
                Some("interface_type") => Interface,
                _ => kind,
            };
            (
                receiver.and_then(text).map_or(name.clone(), |owner| format!("{owner}.{name}")),
                Some(kind),
                node,
            )
        }
        Scope(_) => (text(field("name").or_else(|| type_name(node))?)?, None, node),
        Binding => {
            let (kind, value) = bound_value(field("value").or_else(|| field("right"))?, source)?;
            let target = ["name", "key", "left", "property"].into_iter().find_map(field);
            let name = match target {
                Some(target) => assigned_name(&text(target)?, value, text)?,
                None => value
                    .child_by_field_name("name")
                    .and_then(text)
                    .unwrap_or_else(|| "default".into()),
            };
            (name, kind, value)
        }
        _ => return None,
    };
    let has_methods = role == Scope(true) || kind.is_some_and(|kind| !kind.is_callable());
    Some(Named { name, kind, has_methods, parameters: callable.child_by_field_name("parameters") })
}

/// The bare name in the `type` field of `node`: `Cache` for `&mut store::Cache<K>` or `*Cache[K]`.
fn type_name(node: Node) -> Option<Node> {
    let mut inner = node.child_by_field_name("type")?;
    while let Some(next) =
        (inner.child_by_field_name("type").or_else(|| inner.child_by_field_name("name")))
            .or_else(|| inner.named_child(0).filter(|_| inner.kind() == "pointer_type"))
    {
        inner = next;
    }
    Some(inner)
}

/// What a JavaScript value is: a function or class, or (with no kind) an object that may have methods.
fn bound_value<'tree>(
    value: Node<'tree>,
    source: &[u8],
) -> Option<(Option<SymbolKind>, Node<'tree>)> {
    let is_function = |node: &Node| {
        matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
    };
    match value.kind() {
        _ if is_function(&value) => Some((Some(Function), value)),
        "class" => Some((Some(Class), value)),
        "object" => Some((None, value)),
        // `memo(() => ..)` wraps a function, but `items.map(() => ..)` computes a value.
        "call_expression" if value.child_by_field_name("function")?.kind() == "identifier" => {
            // Inside a function, such a call nearly always computes a value too.
            let block = std::iter::successors(Some(value), Node::parent).nth(3);
            if block.is_some_and(|block| block.kind() == "statement_block")
                && source.get(value.child_by_field_name("function")?.byte_range())?
                    != b"useCallback"
            {
                return None;
            }
            let wrapped =
                value.child_by_field_name("arguments")?.named_child(0).filter(is_function)?;
            Some((Some(Function), wrapped))
        }
        _ => None,
    }
}

/// `Cache.get` for `Cache.prototype.get`, and `load` for `exports.load`. Patterns and computed keys have none.
fn assigned_name(
    target: &str,
    value: Node,
    text: impl Fn(Node) -> Option<String>,
) -> Option<String> {
    if !target.chars().all(|letter| letter.is_alphanumeric() || "_$#.-".contains(letter)) {
        return None;
    }
    if target == "module.exports" {
        return value.child_by_field_name("name").and_then(text);
    }
    let owners = ["module.exports.", "exports.", "this."];
    let own = owners.iter().find_map(|owner| target.strip_prefix(owner)).unwrap_or(target);
    Some(own.replace(".prototype.", "."))
}
