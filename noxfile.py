"""`nox` runs lint, types, tests and a short soak. `nox --list` shows the other sessions."""

import os
import shutil
import sys
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.sessions = ["lint", "types", "tests", "soak(short)"]

ROOT = Path(__file__).parent
PLUGINS = sorted(file.parent for file in ROOT.glob("plugins/*/pyproject.toml"))
PACKAGES = [ROOT / "core", *PLUGINS]
EXAMPLE = ROOT / "examples" / "websearch-installed"
OPTIONAL_PLUGINS = ("browser", "otel", "semantic")
NEEDED_PLUGINS = {
    "github": ["http", "state"],
    "index": ["crawl", "http"],
    "stackexchange": ["http"],
}
BENCHMARKS = (
    "extraction",
    "documents",
    "charsets",
    "formats",
    "focus",
    "speed",
    "server",
    "load",
    "browser",
    "crawl",
    "index",
)
PARALLEL = ["-n", "auto", "--dist", "loadfile"]


def group(name, *folders):
    """The requirements in the dependency group `name` of each folder that has one."""
    projects = [nox.project.load_toml(folder / "pyproject.toml") for folder in folders]
    return [
        requirement
        for project in projects
        if name in project.get("dependency-groups", {})
        for requirement in nox.project.dependency_groups(project, name)
    ]


def editable(folders):
    return [argument for folder in folders for argument in ("-e", str(folder))]


def install_for_tests(session):
    everything = [*PACKAGES, EXAMPLE]
    session.install(*editable(everything), *group("test", ROOT, *everything), *group("e2e", ROOT))
    download_models(session)


def download_models(session):
    """Only in CI, where their tests may not skip. They are 180 MB."""
    if os.environ.get("CI") == "true":
        session.run("websearch", "semantic", "download")


def run_tests(session):
    session.run("pytest", "-q", *(session.posargs or PARALLEL))


@nox.session
def lint(session):
    """ruff on all code, and the import boundaries."""
    session.install(*editable(PACKAGES), *group("lint", ROOT))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports", "--no-cache")


@nox.session
def types(session):
    """mypy, strict, on the source."""
    everything = [*PACKAGES, EXAMPLE]
    session.install(
        *editable(everything),
        *group("types", ROOT, *PLUGINS),
        *group("test", ROOT / "plugins" / "http"),
    )
    session.run("mypy", *(str(folder.relative_to(ROOT) / "src") for folder in everything))


@nox.session
def tests(session):
    """Every test, with every package installed. Arguments after `--` go to pytest."""
    install_for_tests(session)
    run_tests(session)


@nox.session(python=["3.11", "3.12", "3.13", "3.14"])
def pythons(session):
    """Every test on each supported Python."""
    install_for_tests(session)
    run_tests(session)


@nox.session(venv_backend="uv")
def lowest(session):
    """Every test with the lowest versions that the packages accept."""
    install_for_tests(session)
    projects = [nox.project.load_toml(folder / "pyproject.toml")["project"] for folder in PACKAGES]
    needs = [need for each in projects for need in each["dependencies"] if "websearch" not in need]
    needs += group("test", ROOT / "plugins" / "otel")  # its SDK must match its API
    session.install("--resolution", "lowest-direct", "--upgrade", *needs)
    run_tests(session)


@nox.session
@nox.parametrize("plugin", [nox.param(folder, id=folder.name) for folder in PLUGINS])
def alone(session, plugin):
    """One plugin's tests, with only the core and the plugins that it needs installed beside it."""
    needed = [plugin.with_name(each) for each in NEEDED_PLUGINS.get(plugin.name, ())]
    session.install(*map(str, [ROOT / "core", plugin, *needed]), *group("test", ROOT, plugin))
    if plugin.name == "semantic":
        download_models(session)
    session.run("pytest", "-q", str(plugin), *session.posargs)


@nox.session(venv_backend="none")
def api(session):
    """Rewrite docs/api.md from the docstrings."""
    session.run(sys.executable, "docs/write_api.py")


def build(session, target, *options):
    shutil.rmtree(target, ignore_errors=True)
    for folder in [*PACKAGES, ROOT]:
        with session.chdir(folder):
            session.run(
                "hatchling",
                "build",
                "--directory",
                str(target),
                *options,
                env={"WEBSEARCH_RELEASE": "1"},
                silent=True,
            )


@nox.session
def wheels(session):
    """Build every package into dist/, as it would be published."""
    session.install("hatchling>=1.27")
    build(session, ROOT / "dist")


@nox.session(venv_backend="venv")
@nox.parametrize("source", [nox.param(each, id=each) for each in ("path", "git", "wheels")])
def install(session, source):
    """Install everything with plain pip, and use it from outside the checkout."""
    outside = Path(session.create_tmp()).resolve()
    if source == "wheels":
        session.install("hatchling>=1.27")
        build(session, outside / "dist", "--target", "wheel")
        built = (outside / "dist").glob("*.whl")
        optional = tuple(f"websearch_{name}-" for name in OPTIONAL_PLUGINS)
        session.install(*(str(each) for each in built if not each.name.startswith(optional)))
    else:
        session.install(str(ROOT) if source == "path" else f"git+{ROOT.as_uri()}")
    installed = [folder for folder in PLUGINS if folder.name not in OPTIONAL_PLUGINS]
    with session.chdir(outside):
        check = ROOT / "tests" / "support" / "check_installed.py"
        session.run("python", str(check), *(folder.name for folder in installed))


@nox.session
@nox.parametrize("calls", [nox.param(2_000, id="short"), nox.param(20_000, id="long")])
def soak(session, calls):
    """Mixed calls against a faulty upstream, while callers cancel and plugins unload."""
    session.install(*editable(PACKAGES), *group("soak", ROOT))
    session.run("python", "benchmarks/soak.py", "--calls", str(calls))


@nox.session
def benchmark(session):
    """Every benchmark beside its peer. After `--`, name one and give its own options."""
    compiled = {"UV_COMPILE_BYTECODE": "1"}  # as pip leaves it; start-up time depends on that
    needs = [*group("benchmark", ROOT, *PLUGINS), *group("test", ROOT, ROOT / "plugins" / "http")]
    session.install(*map(str, PACKAGES), *needs, env=compiled)
    for name, *options in [session.posargs] if session.posargs else zip(BENCHMARKS):
        session.run("python", f"benchmarks/{name}.py", *options)


@nox.session
def clients(session):
    """Other projects' clients, unchanged, and schemathesis against `websearch serve`."""
    needed = [ROOT / "core", *(ROOT / "plugins" / n for n in ("server", "state", "tavily"))]
    session.install(*editable(needed), *group("test", ROOT), *group("clients", *needed))
    session.install("--no-deps", "open-webui==0.12.4")
    session.run("pytest", "-q", "tests/check_server_clients.py", *session.posargs)


@nox.session
def valkey(session):
    """The tests that need Redis, against the valkey-server on the PATH, such as conda-forge's."""
    if not (server := shutil.which("valkey-server")):
        session.error("valkey-server is not on the PATH")
    install_for_tests(session)
    as_redis = Path(session.bin) / "redis-server"
    as_redis.unlink(missing_ok=True)
    as_redis.symlink_to(server)
    session.run("redis-server", "--version")
    tests = ["plugins/state", "tests/test_state_replicas.py", "tests/test_server_team.py"]
    session.run("pytest", "-q", *tests, *session.posargs)


@nox.session
def mediawiki(session):
    """The wikipedia provider against Debian's mediawiki, php-cli and php-sqlite3."""
    plugin = ROOT / "plugins" / "wikipedia"
    session.install(str(ROOT / "core"), str(plugin), *group("test", ROOT))
    session.run("pytest", "-q", str(plugin / "tests" / "check_mediawiki.py"))


@nox.session
def frameworks(session):
    """The agent examples, with the real frameworks and their fake models."""
    session.install(*editable(PACKAGES), *group("test", ROOT))
    session.install("-r", "examples/agents/requirements.txt")
    session.run("pytest", "-q", "examples/agents/check_frameworks.py")


@nox.session
def crawl4ai(session):
    """The crawl4ai provider against the real library and Chromium."""
    plugin = ROOT / "plugins" / "crawl4ai"
    session.install(str(ROOT / "core"), str(plugin), *group("test", ROOT), *group("real", plugin))
    session.run("pytest", "-q", str(plugin / "tests" / "real" / "check_real_crawl4ai.py"))


@nox.session
def live(session):
    """One real request to each provider that is ready with your keys. It may be billed."""
    if os.environ.get("CI"):
        session.error("live services are never called in CI")
    session.install(*editable(PACKAGES))
    session.run("python", "tests/support/check_live.py", *session.posargs)
