//! Python, whose tools and dependencies may be declared in many places.

use toml_edit::Item;

use super::folder::{Folder, toml_at};
use super::{Stack, Task};

const MANIFESTS: [&str; 4] = ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"];
/// Each with its table in pyproject.toml, and a file of its own.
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

pub fn python(folder: &Folder, stack: &mut Stack) {
    if folder.first_of(&MANIFESTS).is_none() {
        return;
    }
    stack.languages.push("Python");
    let project = folder.toml("pyproject.toml", stack).unwrap_or_default();
    let dependencies = dependencies(folder, stack, &project);
    let depends_on = |name: &str| dependencies.iter().any(|it| it == name);
    let configures = |tool: &str| toml_at(&project, &format!("tool.{tool}")).is_some();
    stack.frameworks(FRAMEWORKS, depends_on);

    let manager = (MANAGERS.iter().find(|(_, file)| folder.has(file)))
        .or_else(|| MANAGERS.iter().find(|(manager, _)| configures(manager)))
        .map(|(manager, _)| *manager);
    stack.tools.extend(manager);
    if project.get("build-system").is_some() {
        let builder = manager.filter(|it| *it != "pipenv").unwrap_or("python -m");
        stack.command(folder, Task::Build, &format!("{builder} build"));
    }

    let uses = |tool: &str, files: &[&str]| {
        depends_on(tool) || configures(tool) || folder.first_of(files).is_some()
    };
    let is_django = depends_on("django") && folder.has("manage.py");
    let choices = [
        (
            Task::Test,
            "pytest",
            uses("pytest", &["pytest.ini", "conftest.py"]),
        ),
        (Task::Test, "python manage.py test", is_django),
        (
            Task::Lint,
            "ruff check",
            uses("ruff", &["ruff.toml", ".ruff.toml"]),
        ),
        (Task::Lint, "flake8", uses("flake8", &[".flake8"])),
        (Task::Dev, "python manage.py runserver", is_django),
    ];
    let run = manager
        .map(|manager| format!("{manager} run "))
        .unwrap_or_default();
    for &task in Task::ALL {
        if let Some((_, command, _)) = choices.iter().find(|(it, _, holds)| *it == task && *holds) {
            stack.command(folder, task, &format!("{run}{command}"));
        }
    }
}

/// The names of the packages that the project asks for, in lower case.
fn dependencies(folder: &Folder, stack: &mut Stack, project: &Item) -> Vec<String> {
    let pipfile = folder.toml("Pipfile", stack).unwrap_or_default();
    let files = ["requirements.txt", "requirements-dev.txt"].map(|name| folder.text(name, stack));
    let members = |path| {
        let table = toml_at(project, path).and_then(Item::as_table_like);
        table
            .into_iter()
            .flat_map(|table| table.iter().map(|(_, item)| item))
    };
    let lists = ["project.dependencies", "tool.uv.dev-dependencies"]
        .into_iter()
        .filter_map(|path| toml_at(project, path))
        .chain(members("project.optional-dependencies"))
        .chain(members("dependency-groups"));
    let tables = ["tool.poetry.dependencies", "tool.poetry.dev-dependencies"]
        .into_iter()
        .filter_map(|path| toml_at(project, path))
        .chain(members("tool.poetry.group").filter_map(|group| group.get("dependencies")))
        .chain(
            ["packages", "dev-packages"]
                .into_iter()
                .filter_map(|key| pipfile.get(key)),
        );
    let listed = lists
        .filter_map(Item::as_array)
        .flatten()
        .filter_map(|it| it.as_str());
    let keyed = tables
        .filter_map(Item::as_table_like)
        .flat_map(|it| it.iter().map(|(key, _)| key));
    let lines = files.iter().flatten().flat_map(|text| text.lines());
    listed.chain(keyed).chain(lines).map(package_name).collect()
}

fn package_name(requirement: &str) -> String {
    let name = requirement
        .trim()
        .chars()
        .take_while(|c| c.is_alphanumeric() || "._-".contains(*c));
    name.collect::<String>().to_lowercase()
}
