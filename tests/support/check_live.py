"""One real request to each provider that is ready, or to those named. It may be billed."""

import sys

import websearch


def main(wanted):
    failures = 0
    with websearch.Client() as client:
        for row in client.providers():
            if row.kind is None or (wanted and row.id not in wanted):
                continue
            if row.status != "available":
                print(f"skipped {row.id} {row.kind}: {row.reason}")
                continue
            try:
                outcome = client.test(row.id, kind=row.kind).attempts[-1].outcome
            except websearch.WebError as error:
                outcome = f"{error.code}: {error}"
            failures += outcome != "ok"
            print(f"{row.id} {row.kind}: {outcome}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
