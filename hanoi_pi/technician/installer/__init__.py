"""Install, upgrade and uninstall.

Only the standard library may be imported here: install.sh runs this from a clone, before any
dependency exists.
"""
