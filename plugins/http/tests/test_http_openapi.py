"""OpenAPI descriptions, and the pages of Swagger UI and Redoc that show them."""

import gzip
import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from websearch import WebError
from websearch.testing import Reply, StubServer

URL = "https://example.org/"


def ref(name, kind="schemas"):
    return {"$ref": f"#/components/{kind}/{name}"}


def api(paths=None, version="3.0.3", **more):
    return {"openapi": version, "info": {"title": "Harbour"}, "paths": paths or {}, **more}


BOAT = {
    "type": "object",
    "required": ["name", "draught"],
    "properties": {
        "name": {"type": "string", "description": "As on the stern."},
        "draught": {"type": "number", "minimum": 0},
        "type": {"type": "string", "enum": ["yawl", "ketch"]},
        "tender": ref("Boat"),
    },
}
HARBOUR = api(
    {
        "/berths/{berth}/boats": {
            "parameters": [ref("berth", "parameters")],
            "post": {
                "tags": ["boats"],
                "operationId": "addBoat",
                "summary": "Add a boat",
                "requestBody": ref("Boat", "requestBodies"),
                "responses": {"409": {"description": "The berth is taken."}},
            },
        },
        **{f"/tides/{n}": {"get": {"description": "Heights. " * 20}} for n in range(30)},
    },
    components={
        "schemas": {"Boat": BOAT},
        "parameters": {"berth": {"name": "berth", "in": "path", "required": True}},
        "requestBodies": {"Boat": {"content": {"application/json": {"schema": ref("Boat")}}}},
    },
)  # fmt: skip
ADD_BOAT = """### POST /berths/{berth}/boats: Add a boat

(operationId: addBoat)

- Parameters:
  - `berth` (in path; required)
- Request body (application/json; [Boat](#schemas/Boat); object; required fields: name, draught)
  - `name` (required; string): As on the stern.
  - `draught` (required; number; minimum: 0)
  - `type` (string; enum: `["yawl", "ketch"]`)
  - `tender` ([Boat](#schemas/Boat))

- Responses:
  - `409`: The berth is taken."""
AS_JSON, AS_YAML = json.dumps(HARBOUR), yaml.safe_dump(HARBOUR, sort_keys=False)


@pytest.mark.parametrize(
    "file",
    [
        AS_JSON.encode(),
        AS_JSON.encode("utf-16"),
        AS_YAML.encode(),
        f"# Made by hand\n---\n{AS_YAML}".replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_an_operation_has_a_section_with_its_references_resolved(convert, file):
    page = convert(file, "api")
    assert (page.title, page.format, page.warnings) == ("Harbour", "markdown", ())
    assert ADD_BOAT in page.content


def test_a_question_is_answered_and_cited_by_its_operation(convert):
    question = "Which fields are required to add a boat?"
    best = convert(AS_JSON, "api", focus=question, max_chars=600).passages[0]
    assert "required fields: name, draught" in best.text
    assert best.url == f"{URL}api#addBoat"
    assert best.url in [each.url for each in convert(AS_JSON, "api", outline=True).outline]


@pytest.mark.parametrize(
    "fragment",
    [
        "addBoat",
        "tag/boats/operation/addBoat",
        "/boats/addBoat",
        "/boats",
        "/paths/~1berths~1%7Bberth%7D~1boats/post",
    ],
)
def test_our_links_a_viewers_and_a_pointer_give_the_operation(read, fragment):
    assert read(AS_YAML.encode(), f"#{fragment}").content.strip() == ADD_BOAT


def test_any_other_pointer_gives_its_part_or_a_warning(convert):
    part = convert(AS_YAML, "api#/components/schemas/Boat/properties/draught")
    assert part.content == "### draught\n\n(number; minimum: 0)"
    assert "no such part" in convert(AS_YAML, "api#/boats/sink").warnings[0]


def test_raw_and_lines_give_the_file(convert):
    assert convert(AS_JSON, "api", raw=True).content == AS_JSON
    assert convert(AS_JSON, "api#/info", raw=True).content == '{"title": "Harbour"}'
    assert convert(AS_YAML, "api#L1").content == "openapi: 3.0.3\n"


def test_swagger_2_and_the_webhooks_of_3_1(convert):
    body = {"name": "boat", "in": "body", "schema": {"$ref": "#/definitions/Boat"}}
    old = {"swagger": "2.0", "paths": {"/boats": {"put": {"parameters": [body]}}}}
    old["definitions"] = {"Boat": {"required": ["name"]}}
    text = convert(json.dumps(old), "api").content
    assert "`boat` (in body; [Boat](#definitions/Boat); required fields: name)" in text
    hook = {"post": {"requestBody": {"description": "Arrived", "type": ["string", "null"]}}}
    text = convert(json.dumps(api(version="3.1.0", webhooks={"arrival": hook})), "api").content
    assert '### POST arrival\n\n- Request body (type: `["string", "null"]`): Arrived' in text


def test_yaml_values_stay_as_they_are_written(convert):
    text = """openapi: 3.0.0
info: {title: Harbour, version: 1.10}
x-shared: &flags {x-flags: [NO, on, 0755, 2026-01-02, ~, 'true']}
paths:
  /a:
    get:
      <<: *flags
      responses:
        200: {description: First}
        200: {description: Second}
        404: !include gone.yaml"""
    written = convert(text, "api").content
    assert "version: 1.10" in written
    assert '(x-flags: `["NO", "on", "0755", "2026-01-02", null, "true"]`)' in written
    assert all(each in written for each in ("First", "Second", "!include gone.yaml"))


def test_outside_references_are_named_and_not_fetched(read, server):
    outside = f"{server.url}/boats.json#/Boat"
    page = read(json.dumps(api({"/a": {"get": {"requestBody": {"$ref": outside}}}})).encode())
    assert outside in page.content
    assert outside in page.warnings[0]
    assert len(server.requests) == 1


def test_a_descriptions_own_markdown_stays_inside_its_section(convert):
    first = {"summary": "[One](x)\n# Two", "description": "# Notes\nRules\n===\n```sh\n# open"}
    text = json.dumps(api({"/a": {"get": first}, "/b": {"get": {}}}))
    levels = [(e.level, e.text) for e in convert(text, "api", outline=True).outline][2:]
    assert levels == [(3, "GET /a: [One](x) # Two"), (4, "Notes"), (4, "Rules"), (3, "GET /b")]


KEYS = """$ref allOf components content default definitions description enum examples get in info
items name operationId parameters paths post properties required responses schema schemas security
summary tags title type webhooks x-own""".split()
SHAPES = st.recursive(
    st.just("WORD") | st.sampled_from([True, None, 1, "#/paths", "#/info/get", "#/components"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from([*KEYS, "/WORD"]), inner, max_size=4)
    ),
    max_leaves=12,
)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(KEYS), SHAPES, max_size=3), SHAPES, SHAPES)
def test_nothing_is_lost_whatever_its_shape(convert, top, operation, shared):
    paths = {"/a": {"get": operation, "parameters": shared}, "/b": shared}
    first, *rest = json.dumps(api(paths, components={"schemas": shared}) | top).split("WORD")
    text = first + "".join(f"w{n}x{each}" for n, each in enumerate(rest))
    assert set(re.findall(r"w\d+x", convert(text, "api").content)) == set(
        re.findall(r"w\d+x", text)
    )


def test_references_that_multiply_stay_in_proportion(convert):
    schemas = {f"S{n}": {"allOf": [ref(f"S{(n + 1) % 60}")] * 9} for n in range(60)}
    paths = {f"/{n}": {"get": {"requestBody": ref("S0")}} for n in range(50)}
    text = json.dumps(api(paths, components={"schemas": schemas}))
    page = convert(text, "api")
    assert (page.format, page.warnings) == ("markdown", ())
    assert len(page.content) < 50 * len(text)


LAUGHS = "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
DEEP_ALIASES = "".join(f"x-{n + 1}: &a{n + 1} [[[[*a{n}]]]]\n" for n in range(30))
SHARED_PATH = {f"/{n}": {"$ref": "#/x-path"} for n in range(99)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"openapi: 3.0.0\nx-0: &a0 ha\n{LAUGHS}", "aliases make it more than 10 times as large"),
        (f"openapi: 3.0.0\nx-0: &a0 ha\n{DEEP_ALIASES}", "nested more than 100 levels"),
        ("openapi: 3.0.0\ninfo: &a [*a]", "holds itself"),
        ("openapi: 3.0.0\ninfo: " + "[" * 200, "nested more than 100 levels"),
        ('{"openapi": "3.0.0", "info": ' + "[" * 9000, "nested more than 100 levels"),
        (json.dumps(api(SHARED_PATH, **{"x-path": {"summary": "a" * 9000}})), "references make"),
        ("openapi: 3.0.0\ninfo:\n\ttitle: Tabs", "at line 3"),
        (AS_JSON[:-9], "line 1"),
    ],
    ids=range(8),
)
def test_past_a_limit_or_a_mistake_the_file_comes_as_text(convert, text, said):
    page = convert(text, "api")
    assert (page.content, page.format, len(page.warnings)) == (text, "text", 1)
    assert said in page.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        '{"dependencies": {"swagger": "2.0.1"}, "info": {"a": 1}}',
        '{"openapi": "3.0.0"}',
        "Begin your file so:\n\nopenapi: 3.0.0\ninfo: {title: Harbour}",
    ],
)
def test_a_file_that_only_mentions_openapi_is_unchanged(convert, text):
    page = convert(text, "api")
    assert (page.content, page.warnings) == (text, ())


def test_a_description_may_be_as_large_as_a_document(fetch, refusal):
    def served(text):
        return Reply(body=text, headers={"Content-Type": "application/vnd.oai.openapi"})

    padding = " " * 6_000_000
    assert ADD_BOAT in fetch(served(AS_JSON + padding)).content
    packed = served(gzip.compress((AS_JSON + padding).encode()))
    assert "max_pdf_mb" in refusal("WEB_FETCH_TOO_LARGE", packed, max_pdf_mb=5)
    assert "5 MB" in refusal("WEB_FETCH_TOO_LARGE", served('{"rows": 1}' + padding))


def swagger(code="", script="app.js"):
    return f'<div id="swagger-ui"></div><script src="{script}"></script><script>{code}</script>'


@pytest.fixture
def visit(reader):
    """`visit(page, files)` fetches /docs/ of a site that has /api.json and those files too."""

    def visit(page, files=(), end="", **options):
        files = {"/docs/": page, "/api.json": AS_JSON, **dict(files)}

        def answer(request):
            kind = "text/html" if files.get(request.path, "").startswith("<") else "text/plain"
            found = request.path in files
            return Reply(
                status=200 if found else 404,
                body=files.get(request.path, ""),
                headers={"Content-Type": kind},
            )

        with StubServer(answer) as site, reader() as client:
            return client.fetch(f"{site.url}/docs/{end}", **options)

    return visit


SAMPLE = 'url: "/sample.json"'


@pytest.mark.parametrize(
    ("page", "files"),
    [
        (swagger("SwaggerUIBundle({\n// url: '/old',\nvalidatorUrl: '/v', url: '/api.json'})"), {}),
        ('<noscript>Enable JavaScript</noscript><redoc spec-url="../api.json"></redoc>', {}),
        ("<script src=redoc.js></script><script>Redoc.init('/api.json', {})</script>", {}),
        (
            swagger(script="/static/swagger-initializer.js"),
            {"/static/swagger-initializer.js": 'SwaggerUIBundle({url: "../api.json"})'},
        ),
        (
            swagger(script="swagger-initializer.js"),
            {
                "/docs/swagger-initializer.js": f'SwaggerUIBundle({{{SAMPLE}, "configUrl": "/c"}})',
                "/c": '{"configUrl": "/c", "url": "/api.json"}',
            },
        ),
        (
            swagger(script="./swagger-ui-init.js"),
            {"/docs/swagger-ui-init.js": f'var options = {{"swaggerDoc": {AS_JSON}, {SAMPLE}}}'},
        ),
    ],
    ids=["inline", "redoc", "redoc-init", "initializer", "config-url", "embedded"],
)
def test_a_viewer_leads_to_its_description(visit, page, files):
    assert ADD_BOAT in visit(page, files).content


def test_a_viewers_link_query_and_other_descriptions(visit):
    page = swagger("SwaggerUIBundle({urls: [{url: '/api.json'}, {name: 'Old', url: '/v1.json'}]})")
    part = visit(page, end="#/boats/addBoat")
    assert part.content == ADD_BOAT
    assert part.url.endswith("/api.json#/boats/addBoat")
    assert part.warnings[1].endswith("/v1.json")
    assert (
        ADD_BOAT in visit(swagger(f"SwaggerUIBundle({{{SAMPLE}}})"), end="?url=/api.json").content
    )
    assert visit(page, raw=True).content == page


def test_a_page_with_text_of_its_own_keeps_it_and_names_the_description(visit):
    prose = "<p>Ask the harbour master for a key before you make your first request.</p>" * 5
    page = visit(prose + '<redoc spec-url="/api.json"></redoc>')
    assert "harbour master" in page.content
    assert "/api.json, which can be fetched" in page.warnings[-1]


@pytest.mark.parametrize(
    ("address", "said"),
    [("'/gone.json'", "HTTP 404"), ("'/docs/'", "something else"), ("'/api' + v", "JavaScript")],
)
def test_a_description_that_cannot_be_read_leaves_the_page_to_a_renderer(visit, address, said):
    with pytest.raises(WebError, match=said) as caught:
        visit(swagger(f"SwaggerUIBundle({{url: {address}}})"))
    assert caught.value.needs_javascript


def test_a_viewer_that_the_caller_holds_leads_nowhere(convert, server):
    page = convert(f'<redoc spec-url="{server.url}/api.json"></redoc>', "docs.html")
    assert f"{server.url}/api.json, which was not read" in page.warnings[0]
    assert server.requests == []
