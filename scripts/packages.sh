# shellcheck shell=bash
# need_packages GROUP... installs what is missing of scripts/packages/GROUP.txt, one Debian package a line.
# A * in a name stands for the newest version that the distribution has.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

newest_package() {
  apt-cache pkgnames "${1%%\**}" | grep -Ex "${1/\*/[0-9.]+}" | sort --version-sort | tail -n 1
}

need_packages() {
  local group package wanted=() missing=()
  for group; do
    mapfile -t -O "${#wanted[@]}" wanted <"scripts/packages/$group.txt"
  done
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Install your system's equivalent of these Debian packages:" >&2
    printf '  %s\n' "${wanted[@]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  for package in "${!missing[@]}"; do
    [[ ${missing[package]} != *\** ]] || missing[package]=$(newest_package "${missing[package]}")
  done
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The tools that check the viewer's page.
need_node_modules() {
  command -v npm >/dev/null || { echo "The tests need Node.js 26 or newer, with npm." >&2 && return 1; }
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts >&2
}
