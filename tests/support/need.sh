#!/bin/sh
# Installs those of the programs that are missing, from the Debian packages of the same names.
missing=$(for program; do PATH="$PATH:/usr/sbin" command -v "$program" >/dev/null || echo "$program"; done)
[ -z "$missing" ] || exec "$(dirname "$0")/apt-install.sh" $missing
