"""Install, upgrade and uninstall.

install.sh runs the first half from a clone, before any dependency exists: so `install`, `release`,
`plan` and `machine` import only the standard library.
"""
