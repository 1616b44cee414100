use super::{CodeOutline, Language};

fn outline(file: &str, source: &str) -> CodeOutline {
    let outline = CodeOutline::parse(Language::of(file).unwrap(), source).unwrap();
    assert!(!outline.has_errors(), "{source}");
    outline
}

fn hashes(file: &str, source: &str) -> Vec<u64> {
    let tokens = outline(file, source).tokens;
    tokens.iter().map(|token| token.hash).collect()
}

#[test]
fn comments_and_layout_are_no_tokens() {
    for (file, one, other) in [
        (
            "a.rs",
            "fn f(a: u8) { g(a, 1) }",
            "/// Doc\nfn f(\n  a: u8, // A\n) {\n  g(a, 1,) /* B */\n}",
        ),
        (
            "a.rs",
            "fn f<T>() where T: A { m!(a, b) }",
            "fn f<T,>()\nwhere\n T: A,\n{ m!(\na,\nb,\n) }",
        ),
        (
            "a.py",
            "def f(a):\n  return g('x\\'', a)",
            "def f(\n    a,\n):\n    \"\"\"Doc\"\"\"\n    # C\n    return \\\n g(\"x'\", a,  # D\n)\n",
        ),
        ("a.py", "if a: b; c", "if a:\n\tb\n\tc\n"),
        (
            "a.ts",
            "interface A { a: 1, b: 2 }\nconst x = f('a');",
            "interface A {\n a: 1;\n b: 2;\n}\nconst x = f(\n\"a\",\n)",
        ),
        (
            "a.tsx",
            "const a = <p>one two</p>",
            "const a = <p>\n one\n two\n {/* C */}\n</p>;",
        ),
        (
            "a.js",
            "function f() { a(); return 1; }",
            "/** Doc */\nfunction f() {\n a()\n return 1\n}",
        ),
        (
            "a.go",
            "package a\nfunc f() { a(); b(1) }",
            "package a\n\n// F\nfunc f() {\n\ta()\n\tb(\n1,\n)\n}\n",
        ),
        (
            "A.java",
            "class A { int[] a = {1}; }",
            "/** Doc */\nclass A {\n int[] a = {\n1,\n}; // B\n}",
        ),
        (
            "a.c",
            "#define A 1 + 2\nint f(void) { return A; }",
            "#define A  1 + \\\n 2 // B\nint\nf(void)\n{\n /* C */ return A;\n}",
        ),
    ] {
        assert_eq!(hashes(file, one), hashes(file, other), "{other}");
    }
}

#[test]
fn what_changes_the_meaning_changes_the_tokens() {
    for (file, one, other) in [
        ("a.py", "if a:\n  b\n  c", "if a:\n  b\nc"),
        (
            "a.py",
            "for a in b:\n  if c:\n    d\n  else:\n    e",
            "for a in b:\n  if c:\n    d\nelse:\n    e",
        ),
        ("a.py", "a = (1,)", "a = (1)"),
        ("a.py", "a = 1,", "a = 1"),
        ("a.py", "a\n(b)", "a(b)"),
        ("a.py", "a = 'x'", "a = b'x'"),
        ("a.py", "a = 'x # y'", "a = 'x # z'"),
        (
            "a.rs",
            "const A: &str = \"a b\";",
            "const A: &str = \"a  b\";",
        ),
        ("a.rs", "fn f() { a; }", "fn f() { a }"),
        ("a.rs", "fn f() { (a,) }", "fn f() { (a) }"),
        ("a.rs", "fn f() { m!(a + b) }", "fn f() { m!(a - b) }"),
        (
            "a.js",
            "function f() { return a }",
            "function f() { return\na }",
        ),
        ("a.js", "for (;a;) b()", "for (;;a) b()"),
        ("a.js", "a = `x ${b}`", "a = `x  ${b}`"),
        ("a.go", "package a\nvar a = `x`", "package a\nvar a = `y`"),
        ("a.c", "#define A 1", "#define A 2"),
    ] {
        assert_ne!(hashes(file, one), hashes(file, other), "{other}");
    }
}

#[test]
fn python_that_is_out_of_line_does_not_parse() {
    let source = "def f():\n    a\n      b\n";
    assert!(
        CodeOutline::parse(Language::Python, source)
            .unwrap()
            .has_errors()
    );
}

#[test]
fn each_language_has_its_definitions_with_their_lines() {
    for (file, source, expected) in [
        (
            "a.rs",
            "const MAX: u8 = 1;\n#[derive(Debug)]\n// C\nstruct Pool<T> { size: T }\nimpl<T> db::Pool<T> {\nfn new() { let a = 1; }\n}\nimpl Drop for Pool<u8> { fn drop() {} }\nmod tests { fn a() {} }",
            "MAX:1-1 Pool:2-4 Pool.size:4-4 Pool.new:6-6 Pool.Drop.drop:8-8 tests:9-9 tests.a:9-9",
        ),
        (
            "a.py",
            "MAX = 1\nclass Pool:\n  @property\n  def size(self):\n    a = 1\n  @size.setter\n  def size(self, a): pass\n# C\nasync def run(): pass",
            "MAX:1-1 Pool:2-7 Pool.size:3-7 run:9-9",
        ),
        (
            "a.ts",
            "export const open = () => {\nconst a = 1 }\nexport class Pool {\n@log\nget() {}\n#key = 1 }\nfunction f(a: 1): void\nfunction f(a) {}\ntype A = 1\nenum B {}",
            "open:1-2 Pool:3-6 Pool.get:4-5 Pool.#key:6-6 f:7-8 A:9-9 B:10-10",
        ),
        (
            "a.js",
            "Pool.prototype.get = function () {}\nexports.open = () => 1\nconst api = { put() {}, del: () => 1, n: 1 }",
            "Pool.get:1-1 open:2-2 api:3-3 api.put:3-3 api.del:3-3",
        ),
        (
            "a.go",
            "package a\nconst (\nA = 1\nB = 2\n)\ntype Pool[T any] struct{}\nfunc (p *Pool[T]) Get() {\nvar a = 1\n}\nvar x, y int",
            "A:3-3 B:4-4 Pool:6-6 Pool.Get:7-9 x:10-10 y:10-10",
        ),
        (
            "A.java",
            "class Pool {\nint size = 1;\nPool() {}\n@Override\nvoid get() {}\nvoid get(int a) {}\nrecord R() {}\n}",
            "Pool:1-8 Pool.size:2-2 Pool.Pool:3-3 Pool.get:4-5 Pool.get:6-6 Pool.R:7-7",
        ),
        (
            "a.c",
            "#define MAX 1\ntypedef struct { int n; } pool;\nstatic char *\nget(void)\n{ int a; }\nint (*handler)(int);",
            "MAX:1-1 pool:2-2 pool.n:2-2 get:3-5 handler:6-6",
        ),
    ] {
        let outline = outline(file, source);
        let mut found = Vec::new();
        for symbol in outline.symbols() {
            let (first, last) = symbol.lines().into_inner();
            found.push(format!("{}:{first}-{last}", symbol.long_name()));
        }
        assert_eq!(found.join(" "), expected);
    }
}

#[test]
fn a_full_name_wins_over_the_end_of_a_longer_one() {
    let outline = outline(
        "a.rs",
        "fn new() {}\nstruct A { len: u8 }\nimpl A { fn new() {}\nfn len() {} }\nimpl Debug for A { fn fmt() {} }\nimpl Display for A { fn fmt() {} }",
    );
    let lines = |name| -> Vec<usize> {
        let symbols = outline.symbols_named(name);
        symbols.iter().map(|one| *one.lines().start()).collect()
    };
    assert_eq!(lines("new"), [1]);
    assert_eq!([lines("A::new"), lines("A.new")], [[3], [3]]);
    assert_eq!(lines("len"), [4]);
    assert_eq!(lines("A::fmt"), [5, 6]);
    assert_eq!([lines("A.Display.fmt"), lines("Display::fmt")], [[6], [6]]);
    assert!(lines("B.new").is_empty());
}

#[test]
fn deep_nesting_takes_no_stack() {
    let source = format!("a = {}1{}", "[".repeat(20_000), "]".repeat(20_000));
    assert_eq!(outline("a.js", &source).tokens.len(), 40_004);
}
