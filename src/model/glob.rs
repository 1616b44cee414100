//! A pattern in an entry's `files`, such as `migrations/**/*.sql`.

use std::cell::OnceCell;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Far above any that people write. A longer one would be slow to compile.
const MAX_BYTES: usize = 1_000;
const SPECIAL: [char; 6] = ['*', '?', '{', '}', '[', ']'];

/// `*` stays within a name, and `**` crosses folders. With no slash, it matches at any depth.
pub struct Glob<'a> {
    pattern: &'a str,
    /// Compiling is slow, and most paths are ruled out without it.
    compiled: OnceCell<Result<GlobSet, String>>,
}

impl<'a> Glob<'a> {
    /// Returns `None` for a plain path. Brackets alone make no glob: `app/[id]` is a folder.
    pub fn new(pattern: &'a str) -> Option<Self> {
        let has_choice = pattern
            .split_once('{')
            .and_then(|(_, rest)| rest.split_once('}'))
            .is_some_and(|(choices, _)| choices.contains(','));
        (has_choice || pattern.contains(['*', '?'])).then(|| Self {
            pattern,
            compiled: OnceCell::new(),
        })
    }

    pub fn as_str(&self) -> &'a str {
        self.pattern
    }

    /// Returns the folder that holds all its matches. It is empty for the project's root.
    pub fn folder(&self) -> &'a str {
        let literal = self.pattern.split(SPECIAL).next().unwrap_or_default();
        literal.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// Returns why it is no valid pattern. Such a one matches nothing.
    pub fn problem(&self) -> Option<&str> {
        self.compiled().as_ref().err().map(String::as_str)
    }

    /// `path` is from the project's root.
    pub fn matches(&self, path: &str) -> bool {
        let ending = self.pattern.rsplit(SPECIAL).next().unwrap_or_default();
        path.starts_with(self.folder())
            && path.contains(ending.trim_start_matches('/'))
            && self.compiled().as_ref().is_ok_and(|set| set.is_match(path))
    }

    fn compiled(&self) -> &Result<GlobSet, String> {
        self.compiled.get_or_init(|| {
            if self.pattern.len() > MAX_BYTES {
                return Err(format!("it is longer than {MAX_BYTES} bytes"));
            }
            self.compile().map_err(|cause| cause.kind().to_string())
        })
    }

    fn compile(&self) -> Result<GlobSet, globset::Error> {
        let mut spellings = vec![match self.pattern.rsplit_once('/') {
            None => format!("**/{}", self.pattern),
            // It may name folders, as `packages/*/tests` does.
            Some((_, name)) if !name.contains(SPECIAL) => format!("{}{{,/**}}", self.pattern),
            Some(_) => self.pattern.to_owned(),
        }];
        // Brackets are a set of characters, or a part of a name as in `app/[id]/*.tsx`.
        if self.pattern.contains('[') {
            let literal = spellings[0].replace('[', "\\[").replace(']', "\\]");
            spellings.insert(0, literal);
        }
        let mut set = GlobSetBuilder::new();
        for (index, spelling) in spellings.iter().enumerate() {
            let glob = GlobBuilder::new(spelling)
                .literal_separator(true)
                .backslash_escape(true)
                .empty_alternates(true)
                .build();
            // `[...slug]` is a name, and need be no valid set.
            if index == 0 || glob.is_ok() {
                set.add(glob?);
            }
        }
        set.build()
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn patterns_match_as_people_mean_them() {
        for (pattern, path, expected) in [
            ("**/*.sql", "shop/orders.sql", true),
            ("**/*.sql", "orders.sql", true),
            ("**/*.sql", "orders.sqlx", false),
            ("*.sql", "shop/orders.sql", true),
            ("shop/*.sql", "shop/old/orders.sql", false),
            ("shop/*.sql", "workshop/orders.sql", false),
            ("shop/**", "shop/old/orders.sql", true),
            ("**/Makefile", "Makefile", true),
            ("src/**/*.{ts,tsx}", "src/a.tsx", true),
            ("{src,lib}/a.rs", "lib/a.rs", true),
            ("packages/*/tests", "packages/ui/tests/a/b.ts", true),
            ("app/[id]/*.tsx", "app/[id]/page.tsx", true),
            ("app/[...slug]/**", "app/[...slug]/page.tsx", true),
            ("src/*.[ch]", "src/a.h", true),
            ("src/*.{ts", "src/a.ts", false),
        ] {
            let glob = Glob::new(pattern).unwrap();
            assert_eq!(glob.matches(path), expected, "{pattern} {path}");
        }
    }

    #[test]
    fn brackets_and_template_braces_are_plain_names() {
        for path in ["app/[id]/page.tsx", "{{name}}/setup.py"] {
            assert!(Glob::new(path).is_none(), "{path}");
        }
    }
}
