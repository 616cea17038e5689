"""Three sites that are empty without JavaScript, on real packages from npm."""

import json
import subprocess
from pathlib import Path

from websearch.testing import Reply

PACKAGES = ["docsify@4", "swagger-ui-dist@5", "vue@3"]
TYPES = {"": "text/html", ".js": "text/javascript", ".css": "text/css", ".md": "text/markdown"}
FILLER = "The harbour office measures the water every ten minutes, in every season. " * 3
# What each site shows once its scripts have run.
SHOWN = {
    "docsify": "Spring tides follow the full moon",
    "swagger": "List the tide gauges",
    "vue": "High water at Eastport",
}
API = {
    "openapi": "3.0.0",
    "info": {"title": "Tide API", "version": "1.0", "description": FILLER},
    "paths": {
        "/gauges": {"get": {"summary": SHOWN["swagger"], "responses": {}}},
        "/gauges/{id}": {"delete": {"summary": "Retire a gauge", "responses": {}}},
    },
}
FILES = {
    "/docsify/": """<!DOCTYPE html><html><head><meta charset="UTF-8"><title>Tide manual</title>
        <link rel="stylesheet" href="/npm/docsify/lib/themes/pure.css"></head>
        <body><div id="app"></div><script>window.$docsify = {loadSidebar: true}</script>
        <script src="/npm/docsify/lib/docsify.min.js"></script></body></html>""",
    "/docsify/_sidebar.md": "- [Home](/)\n- [Gauges](gauges.md)\n",
    "/docsify/README.md": f"# Tides\n\n{FILLER}\n\n## Springs\n\n{SHOWN['docsify']}.\n",
    "/docsify/gauges.md": f"# Gauges\n\n{FILLER}\n\n## Reset\n\n```sh\ngauge --reset\n```\n",
    "/swagger/": """<!DOCTYPE html><html><head><meta charset="UTF-8"><title>Swagger UI</title>
        <link rel="stylesheet" href="/npm/swagger-ui-dist/swagger-ui.css"></head>
        <body><div id="swagger-ui"></div>
        <script src="/npm/swagger-ui-dist/swagger-ui-bundle.js" charset="UTF-8"></script>
        <script>const url = new URL("api.json", location).href;  // only a browser can tell
        window.onload = () => SwaggerUIBundle({url, dom_id: "#swagger-ui"})
        </script></body></html>""",
    "/swagger/api.json": json.dumps(API),
    "/vue/": """<!DOCTYPE html><html><head><title>Today</title>
        <script type="module" src="app.js"></script></head>
        <body><div id="app"></div></body></html>""",
    "/vue/app.js": """import {createApp, ref} from "/npm/vue/dist/vue.esm-browser.prod.js";
        createApp({
          setup() {
            const lines = ref([]);
            fetch("today.json").then((reply) => reply.json()).then((got) => (lines.value = got));
            return {lines};
          },
          template: `<main><h1>Today</h1><p v-for="line in lines">{{ line }}</p></main>`,
        }).mount("#app");""",
    "/vue/today.json": json.dumps([FILLER, f"{SHOWN['vue']} is at noon."]),
}


def install(npm, folder):
    """Gives the function with which a `StubServer` answers."""
    flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--silent"]
    subprocess.run([npm, "install", "--prefix", folder, *flags, *PACKAGES], check=True, timeout=240)

    def answer(request):
        headers = {"Content-Type": TYPES.get(Path(request.path).suffix, "application/json")}
        if request.path in FILES:
            return Reply(body=FILES[request.path], headers=headers)
        file = Path(folder, "node_modules", request.path.removeprefix("/npm/").lstrip("/"))
        return (
            Reply(body=file.read_bytes(), headers=headers) if file.is_file() else Reply(status=404)
        )

    return answer
