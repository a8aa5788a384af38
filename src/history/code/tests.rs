use super::*;

fn outline(path: &str, text: &str) -> Outline {
    Outline::of(Language::of(path).unwrap(), text.as_bytes(), None).unwrap()
}

fn listing(path: &str, text: &str) -> Vec<String> {
    let describe = |symbol: &Definition| {
        format!("{} {} {}-{}", symbol.kind, symbol.name, symbol.line, symbol.end_line)
    };
    outline(path, text).definitions.iter().map(describe).collect()
}

fn same_content(path: &str, one: &str, other: &str) -> bool {
    outline(path, one).definitions[0].content == outline(path, other).definitions[0].content
}

#[test]
fn each_language_has_its_symbols() {
    assert_eq!(
        listing("a.py", "class A:\n    @cached\n    def f(self):\n        def g(): pass\n"),
        ["class A 1-4", "method A.f 2-4", "function A.f.g 4-4"]
    );
    assert_eq!(
        listing(
            "a.js",
            "const f = () => 1;\nA.prototype.g = function () {};\nconst o = { h() {} };\nconst n = xs.map(x => x);\n"
        ),
        ["function f 1-1", "function A.g 2-2", "method o.h 3-3"]
    );
    assert_eq!(
        listing(
            "a.tsx",
            "interface P {}\nexport const V = memo((p: P) => <b/>);\nclass C {\n  f = () => 1;\n}\n"
        ),
        ["interface P 1-1", "function V 2-2", "class C 3-5", "method C.f 4-4"]
    );
    assert_eq!(
        listing(
            "a.js",
            "function f() {\n  const deps = fixture(() => 1);\n  const g = useCallback(() => 1);\n}\n"
        ),
        ["function f 1-4", "function f.g 3-3"]
    );
    assert_eq!(
        listing("a.go", "package a\ntype S[K any] struct{}\nfunc (s *S[K]) F() {}\nfunc G() {}\n"),
        ["struct S 2-2", "method S.F 3-3", "function G 4-4"]
    );
    assert_eq!(
        listing(
            "a.rs",
            "struct S;\nimpl<T> X for a::S<T> {\n    #[inline]\n    fn f() {}\n}\nmod m { fn g() {} }\n"
        ),
        ["struct S 1-1", "method S.f 3-4", "function m.g 6-6"]
    );
    assert_eq!(
        listing("A.java", "class A {\n  A() {}\n  enum B { X; void f() {} }\n}\n"),
        ["class A 1-4", "method A.A 2-2", "enum A.B 3-3", "method A.B.f 3-3"]
    );
}

#[test]
fn layout_is_no_change_but_meaning_is() {
    let plain = "def f():\n  # retry once\n  g()\n";
    assert!(same_content("a.py", plain, &plain.replace("retry once", "Retry once.")));
    assert!(!same_content("a.py", plain, &plain.replace("once", "twice")));
    assert!(same_content(
        "a.rs",
        "fn f(a: u8) { g(a, 1) }",
        "\u{FEFF}\r\n\r\nfn f(\r\n\ta: u8\r\n) {\r\n\tg(a,1)\r\n}\r\n"
    ));
    assert!(same_content(
        "a.py",
        "def f():\n  '''a\n  b'''\n  g()\n",
        "def f():\n    '''a\n    b'''\n\n    g()\n"
    ));
    assert!(!same_content(
        "a.py",
        "def f():\n  if a:\n    g()\n    h()\n",
        "def f():\n  if a:\n    g()\n  h()\n"
    ));
    assert!(!same_content(
        "a.go",
        "package a\nfunc f() { g(\"a b\") }",
        "package a\nfunc f() { g(\"a  b\") }"
    ));
}

#[test]
fn huge_minified_binary_and_hopeless_files_are_skipped() {
    for text in [
        "x = 1\n".repeat(200_000),
        "x = 1;".repeat(2000),
        "def f(): pass\0".into(),
        "def (((\n".into(),
    ] {
        assert!(Outline::of(Language::Python, text.as_bytes(), None).is_none());
    }
}

#[test]
fn deep_nesting_is_bounded() {
    let text = "function f() {\n".repeat(10_000) + &"}\n".repeat(10_000);
    assert_eq!(outline("a.js", &text).definitions.len(), 16);
}

/// Lines are moved, copied and deleted at random. Whenever the text still parses, reuse must not show.
#[test]
fn an_earlier_outline_never_changes_the_result() {
    let samples = [
        (
            "a.py",
            "class C:\n",
            "    def fN(self):\n        # note\n        if a:\n            g(\"LONG\")\n        return N\n\n",
            "",
        ),
        (
            "a.ts",
            "class C {\n",
            "  fN() {\n    // note\n    g(\"LONG\")\n    return N\n  }\n\n",
            "}\n",
        ),
        ("a.go", "package a\n", "// note\nfunc fN() int {\n\tg(\"LONG\")\n\treturn N\n}\n\n", ""),
        (
            "a.rs",
            "impl C {\n",
            "    #[inline]\n    fn fN() {\n        // note\n        g(\"LONG\");\n    }\n\n",
            "}\n",
        ),
        (
            "A.java",
            "class C {\n",
            "  /** note */\n  @A\n  int fN() {\n    g(\"LONG\");\n    return N;\n  }\n",
            "}\n",
        ),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for (path, head, member, tail) in samples {
        let language = Language::of(path).unwrap();
        let members = (0..12).map(|n| {
            member.replace("LONG", &format!("{n} ").repeat(70)).replace('N', &n.to_string())
        });
        let mut text = format!("{head}{}{tail}", members.collect::<String>());
        let (mut earlier, mut reused) = (outline(path, &text), 0);
        for _ in 0..150 {
            let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
            let from = random.usize(..lines.len());
            let line = if random.bool() { lines[from] } else { lines.remove(from) };
            if random.u8(..4) > 0 {
                lines.insert(random.usize(..lines.len()), line);
            }
            let next = lines.concat();
            let Some(whole) =
                Outline::of(language, next.as_bytes(), None).filter(|whole| !whole.damaged)
            else {
                continue;
            };
            reused += reuse::Plan::new(language, next.as_bytes(), &earlier).runs.len();
            earlier = Outline::of(language, next.as_bytes(), Some(&earlier)).unwrap();
            assert_eq!(earlier.definitions, whole.definitions, "{next}");
            text = next;
        }
        assert!(reused > 20, "{path}");
    }
}
