"""The markup of particular site generators and libraries: what each writes, and in which role.

A rule is a CSS selector, unless its role ends in "pattern": then it is a regular expression.
Patterns are tried in the order of the table.
"""

import functools

_RULES = {
    "Alpine.js": {"list template": "template[x-for]"},
    "Angular": {"app root": "app-root, [ng-app]", "list template": "[ng-repeat]:not(.ng-scope)"},
    "Bootstrap": {
        "collapse toggle": "[data-toggle=collapse], [data-bs-toggle=collapse]",
        "panel": ".tab-pane",
        "tab": "[data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill], [data-bs-toggle=pill]",
        "toggle": "[data-toggle], [data-bs-toggle]",
    },
    "Chroma": {"gutter": ".lntd:first-child", "not code": ".ln"},
    "CodeMirror": {"code box": ".cm-editor", "code class pattern": "cm-editor"},
    "DocBook": {
        "contents": ".list-of-tables, .list-of-figures, .list-of-examples",
        "prev or next": "[accesskey=n], [accesskey=p]",
        "section": "[class^=sect], [class^=refsect]",
        "title block": ".titlepage",
    },
    "Docusaurus": {"contents": "section.row:has(> article > a.card)"},
    "Doxygen": {
        "code box": ".fragment",
        "code class pattern": "fragment",
        "code tooltip": ".ttc",
        "formula image": "[class^=formula]",
    },
    "Elementor": {"layout class pattern": "elementor-widget"},
    "Gatsby": {"app root": "#___gatsby"},
    "GitHub": {
        "admonition": ".markdown-alert",
        "language prefix pattern": "highlight-source-",
        "late part": "include-fragment[src]",
    },
    "highlight.js": {"not code": ".hljs-ln-numbers"},
    "htmx": {"late part": "[hx-get][hx-trigger*=load]"},
    "Javadoc": {
        "contents": ".summary-table",
        "grid": "div.summary-table",
        "grid heading": ".table-header",
        "section list": "ul:is([class^=blockList], .summary-list, .details-list, .member-list)",
    },
    "jQuery UI": {"panel": ".ui-tabs-panel"},
    "Just the Docs": {"contents": "h2.text-delta + ul"},
    "KaTeX": {"typeset formula": ".katex"},
    "LaTeX2HTML": {"contents": ".ChildLinks"},
    "Material": {"icon font": ".material-icons, .material-symbols-outlined"},
    "MathJax": {"typeset formula": "mjx-container, .MathJax", "drawn formula": "[class^=MathJax]"},
    "MediaWiki": {"typeset formula": ".mwe-math-element"},
    "MDN": {"admonition": ".notecard"},
    "Next.js": {"app root": "#__next"},
    "Nuxt": {"app root": "#__nuxt"},
    "OneTrust": {"cookie banner": "[id*=onetrust]"},
    "OpenAPI viewers": {"app root": "#swagger-ui, redoc, rapi-doc"},
    "Pandoc": {"language prefix pattern": "sourceCode "},
    "PyMdown": {"panel": ".tabbed-block", "tab": ".tabbed-labels > label"},
    "Pygments": {"gutter": "td.linenos", "not code": ".linenos, .lineno"},
    "React": {"streamed part": '[hidden][id^="S:"]'},
    "Rouge": {"gutter": "td.rouge-gutter"},
    "rustdoc": {"not code": "[data-nosnippet]"},
    "Sphinx": {
        "contents": ".toctree-wrapper",
        "formula image": ".math",
        "language prefix pattern": "highlight-",
        "note": ".topic, section > .sidebar",
        "signature": ".sig",
    },
    "sphinx-design": {"panel": ".sd-tab-content", "tab": ".sd-tab-label"},
    "Svelte": {"app root": "#svelte"},
    "SyntaxHighlighter": {"gutter": "td.gutter", "language prefix pattern": "brush: ?"},
    "Texinfo": {"contents": "table.menu, .section-toc, .mini-toc, div.contents:has(> .no-bullet)"},
    "Turbo": {"late part": "turbo-frame[src]"},
    "VitePress": {"panel": ".vp-code-group > .blocks > div"},
    "Vue": {"list template": "[v-for]"},
    "WordPress": {"blog post": ".single-post, .type-post", "formula image": ".latex"},
}


@functools.cache
def markup(role: str) -> str:
    """One selector, or one pattern, that matches every generator's rule for this role."""
    rules = [each[role] for each in _RULES.values() if role in each]
    assert rules, role
    return ("|" if role.endswith("pattern") else ", ").join(rules)
