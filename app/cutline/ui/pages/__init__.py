"""One module a page, each with a `Page(store)`. A page is built when it is first shown."""
