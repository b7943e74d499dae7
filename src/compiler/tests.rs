use proptest::prelude::*;

use super::*;

/// The node with brackets round everything that has parts, and `_` for what is missing.
fn shape(node: Node) -> String {
    let parts: Vec<_> = node.children().map(shape).collect();
    match node.syntax() {
        _ if node.kind() == Kind::Missing => "_".to_owned(),
        Syntax::Binary { operator, .. } | Syntax::Unary { operator, .. } => format!("({operator} {})", parts.join(" ")),
        _ if parts.is_empty() => String::from_utf8_lossy(node.name()).into_owned(),
        _ => format!("({})", parts.join(" ")),
    }
}

fn statements(code: &str) -> Vec<String> {
    Tree::parse(code.as_bytes()).root().children().map(shape).collect()
}

#[test]
fn operators_group_as_the_vm_groups_them() {
    for (code, grouped) in [
        ("1-2-3", "(- (- 1 2) 3)"),
        ("a..b..c", "(.. a (.. b c))"),
        ("-a^-b^c", "(- (^ a (- (^ b c))))"),
        ("not a==b or c and d", "(or (== (not a) b) (and c d))"),
        ("a|b^^c&d<<e..f+g\\h", "(| a (^^ b (& c (<< d (.. e (+ f (\\ g h)))))))"),
        ("a\\b+c..d<<e&f~g|h!=i", "(!= (| (~ (& (<< (.. (+ (\\ a b) c) d) e) f) g) h) i)"),
        ("%a%@b", "(% (% a) (@ b))"),
    ] {
        assert_eq!(statements(&format!("return {code}")), [format!("({grouped})")]);
    }
}

#[test]
fn every_name_is_resolved() {
    let code = "local a=a function t:f(b) ?a,b,self\n local _ENV=b c=a end repeat local d until d for d=d,1 do e=d end";
    let tree = Tree::parse(code.as_bytes());
    let describe = |node: Node| {
        let Kind::Name(binding) = node.kind() else { return None };
        let what = match binding {
            Binding::Local(id) => format!("local at {}", tree.node(id).span().start),
            Binding::Upvalue(id) => format!("upvalue at {}", tree.node(id).span().start),
            Binding::EnvField(id) => format!("field of {}", tree.node(id).span().start),
            Binding::Global => "global".to_owned(),
        };
        Some(format!("{} {what}", String::from_utf8_lossy(node.name())))
    };
    let expected = "a global, t global, print global, a upvalue at 6, b local at 23, self local at 22, b local at 23, \
        c field of 43, a upvalue at 6, d local at 71, d global, e global, d local at 85";
    assert_eq!(tree.nodes().filter_map(describe).collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn code_after_a_mistake_is_still_read() {
    let code = "function f(a) b=a. end\nc=1\nend\nd=2\ng(1,\"x";
    assert_eq!(statements(code), ["(f (a ((b (a _)))))", "(c 1)", "(d 2)", "(g 1 \"x)"]);
    let errors: Vec<_> = Tree::parse(code.as_bytes()).errors.into_iter().map(|error| error.message).collect();
    let expected = [
        "this string does not end on its line",
        "expected a name, found `end`",
        "expected a statement, found `end`",
        "this `(` has no `)`",
    ];
    assert_eq!(errors, expected);
}

#[test]
fn a_call_at_the_end_of_a_list_gives_the_remaining_values() {
    let tree = Tree::parse(b"a,b,c=1,f() d,e=(f())");
    let targets = tree.nodes().filter(|node| node.access() == Access::Assign);
    let stored: Vec<_> = targets
        .map(
            |target| if let Some(Value::Of(node, at)) = target.stored_value() { Some((node.text(), at)) } else { None },
        )
        .collect();
    assert_eq!(stored, [Some((&b"1"[..], 0)), Some((b"f()", 0)), Some((b"f()", 1)), Some((b"(f())", 0)), None]);
}

#[test]
fn long_chains_need_no_stack() {
    for link in ["+a", "..a", ".a", "()", "^-a"] {
        let code = format!("x=a{}", link.repeat(100_000));
        assert!(compile(code.as_bytes()).unwrap().tokens > 100_000);
    }
}

proptest! {
    #[test]
    fn any_words_make_a_whole_tree(words in prop::collection::vec(prop::sample::select(&WORDS[..]), 0..40)) {
        let tree = Tree::parse(words.join(" ").as_bytes());
        prop_assert_eq!(tree.root().descendants().count(), tree.nodes().len());
        for node in tree.nodes() {
            let _ = (node.syntax(), node.name(), node.stored_value());
            let is_inside = |parent: Node| parent.tokens().start <= node.tokens().start && node.tokens().end <= parent.tokens().end;
            prop_assert!(node.parent().is_none_or(is_inside));
        }
        prop_assert_eq!(Program::of(&tree).is_ok(), tree.errors.is_empty());
    }
}

const WORDS: [&str; 38] = [
    "a", "a", "_ENV", "1", "'s'", "'", "\n", "(", ")", "{", "}", "[", "]", ".", ":", ",", ";", "=", "+=", "-", "..",
    "...", "?", "::", "if", "then", "else", "elseif", "end", "while", "do", "for", "in", "repeat", "until", "local",
    "function", "return",
];
