#!/bin/sh
# `hanoi-pi install` for a clone on a Pi that has nothing but python3: sudo ./install.sh --help
set -eu
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
    echo "Error: hanoi-pi needs Python 3.11 or later. Use Raspberry Pi OS Bookworm or Trixie." >&2
    exit 1
}
PYTHONPATH=$(dirname "$(readlink -f "$0")") exec python3 -B -P -m hanoi_pi.technician.installer "$@"
