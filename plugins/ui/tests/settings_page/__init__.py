"""A package, so that the browser closes before other packages' tests need the event loop."""
