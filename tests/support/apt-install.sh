#!/bin/sh
# Installs Debian packages, through sudo unless run as root.
set -e
command -v apt-get >/dev/null || { echo "Install $* with your package manager, then run make again." >&2; exit 1; }
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
