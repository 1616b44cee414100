//! Detects Python, whose tools and dependencies may be declared in many places.

use toml_edit::Item;

use super::manifest_folder::{ManifestFolder, toml_at};
use super::stack::{BuildTask, Stack};

const MANIFESTS: [&str; 4] = ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"];
/// Each package manager, which is also its table in pyproject.toml, with a file of its own.
const MANAGERS: [(&str, &str); 4] = [
    ("uv", "uv.lock"),
    ("poetry", "poetry.lock"),
    ("pdm", "pdm.lock"),
    ("pipenv", "Pipfile"),
];
const FRAMEWORKS: &[(&str, &str)] = &[
    ("django", "Django"),
    ("fastapi", "FastAPI"),
    ("flask", "Flask"),
    ("langchain", "LangChain"),
    ("streamlit", "Streamlit"),
    ("tensorflow", "TensorFlow"),
    ("torch", "PyTorch"),
];

pub fn detect(folder: &ManifestFolder, stack: &mut Stack) {
    if !folder.has_any(&MANIFESTS) {
        return;
    }
    let project = PythonProject::read(folder, &mut stack.warnings);
    stack.languages.push("Python");
    stack.add_frameworks(FRAMEWORKS, |name| project.depends_on(name));
    if let Some(manager) = project.manager() {
        stack.tools.push(manager);
    }
    for &task in BuildTask::ALL {
        if let Some(command) = project.command(task) {
            stack.add_command(folder, task, &command);
        }
    }
}

struct PythonProject<'a> {
    folder: &'a ManifestFolder<'a>,
    pyproject: Item,
    /// The names of the packages that the project asks for, in lower case.
    dependencies: Vec<String>,
}

impl<'a> PythonProject<'a> {
    fn read(folder: &'a ManifestFolder<'a>, warnings: &mut Vec<String>) -> Self {
        let pyproject = folder
            .read_toml("pyproject.toml", warnings)
            .unwrap_or_default();
        let mut dependencies = pyproject_dependencies(&pyproject);
        if let Some(pipfile) = folder.read_toml("Pipfile", warnings) {
            dependencies.extend(names_in_table(&pipfile, "packages"));
            dependencies.extend(names_in_table(&pipfile, "dev-packages"));
        }
        for name in ["requirements.txt", "requirements-dev.txt"] {
            if let Some(text) = folder.read_text(name, warnings) {
                dependencies.extend(text.lines().map(package_name));
            }
        }
        Self {
            folder,
            pyproject,
            dependencies,
        }
    }

    fn depends_on(&self, package: &str) -> bool {
        self.dependencies.iter().any(|name| name == package)
    }

    fn configures(&self, tool: &str) -> bool {
        toml_at(&self.pyproject, &format!("tool.{tool}")).is_some()
    }

    fn uses(&self, tool: &str, own_files: &[&str]) -> bool {
        self.depends_on(tool) || self.configures(tool) || self.folder.has_any(own_files)
    }

    fn manager(&self) -> Option<&'static str> {
        let by_file = MANAGERS.iter().find(|(_, file)| self.folder.has(file));
        let by_table = MANAGERS.iter().find(|(name, _)| self.configures(name));
        let (manager, _) = by_file.or(by_table)?;
        Some(manager)
    }

    fn command(&self, task: BuildTask) -> Option<String> {
        let is_django = self.depends_on("django") && self.folder.has("manage.py");
        let command = match task {
            BuildTask::Build => return self.build_command(),
            BuildTask::Test if self.uses("pytest", &["pytest.ini", "conftest.py"]) => "pytest",
            BuildTask::Test if is_django => "python manage.py test",
            BuildTask::Lint if self.uses("ruff", &["ruff.toml", ".ruff.toml"]) => "ruff check",
            BuildTask::Lint if self.uses("flake8", &[".flake8"]) => "flake8",
            BuildTask::Dev if is_django => "python manage.py runserver",
            _ => return None,
        };
        match self.manager() {
            Some(manager) => Some(format!("{manager} run {command}")),
            None => Some(command.into()),
        }
    }

    fn build_command(&self) -> Option<String> {
        let command = match self.manager() {
            Some("pipenv") | None => "python -m build".into(),
            Some(manager) => format!("{manager} build"),
        };
        let has_build_system = self.pyproject.get("build-system").is_some();
        has_build_system.then_some(command)
    }
}

fn pyproject_dependencies(pyproject: &Item) -> Vec<String> {
    let mut names = Vec::new();
    for path in ["project.dependencies", "tool.uv.dev-dependencies"] {
        if let Some(list) = toml_at(pyproject, path) {
            names.extend(names_in_list(list));
        }
    }
    for path in ["project.optional-dependencies", "dependency-groups"] {
        for (_, list) in table_members(pyproject, path) {
            names.extend(names_in_list(list));
        }
    }
    names.extend(names_in_table(pyproject, "tool.poetry.dependencies"));
    names.extend(names_in_table(pyproject, "tool.poetry.dev-dependencies"));
    for (_, group) in table_members(pyproject, "tool.poetry.group") {
        names.extend(names_in_table(group, "dependencies"));
    }
    names
}

/// Returns the packages in a list such as `["flask>=3"]`.
fn names_in_list(list: &Item) -> Vec<String> {
    let Some(list) = list.as_array() else {
        return Vec::new();
    };
    let requirements = list.iter().filter_map(toml_edit::Value::as_str);
    requirements.map(package_name).collect()
}

/// Returns the packages in the table at `path`, which has lines such as `flask = "3"`.
fn names_in_table(top: &Item, path: &str) -> Vec<String> {
    let members = table_members(top, path);
    members.iter().map(|(key, _)| package_name(key)).collect()
}

/// Returns the keys and values of the table at `path`, or nothing if there is no such table.
fn table_members<'a>(top: &'a Item, path: &str) -> Vec<(&'a str, &'a Item)> {
    match toml_at(top, path).and_then(Item::as_table_like) {
        Some(table) => table.iter().collect(),
        None => Vec::new(),
    }
}

/// Returns `fastapi` for `FastAPI[all]>=1`.
fn package_name(requirement: &str) -> String {
    let name: String = requirement
        .trim()
        .chars()
        .take_while(|c| c.is_alphanumeric() || "._-".contains(*c))
        .collect();
    name.to_lowercase()
}
