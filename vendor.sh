#!/usr/bin/env bash
# Makes each folder in functions/ deployable alone: the package, the built console, the
# rules, the guide for agents, a pinned requirements.txt and the build's settings. With --check, changes nothing
# and fails on a stale copy.
#
#   ./vendor.sh [--check] [FUNCTION...]
set -euo pipefail
cd "$(dirname "$0")"

check=false
if [ "${1:-}" = --check ]; then check=true; shift; fi
if [ $# -eq 0 ]; then
  for main in functions/*/main.py; do set -- "$@" "$(basename "$(dirname "$main")")"; done
fi
for name in "$@"; do
  [ -f "functions/$name/main.py" ] || { echo "There is no function \"$name\" in functions/." >&2; exit 2; }
done

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

mkdir -p "$fresh/storewright/bundled/docs"
uv run --quiet python -m scripts.console
tar -C shared --exclude __pycache__ --exclude storewright/console -cf - storewright | tar -C "$fresh" -xf -
mkdir "$fresh/storewright/console"
cp -R shared/storewright/console/built "$fresh/storewright/console/"
cp -R rules "$fresh/storewright/bundled/rules"
cp docs/AGENTS.md "$fresh/storewright/bundled/docs/"

# An unknown marker must fail here, and not in somebody's turn.
uv run --quiet python -B -c '
import sys
sys.path.insert(0, sys.argv[1])
from storewright.ai.prompts.rules import compose_rule, fragments
try:
    for name in fragments():
        compose_rule(name)
except ValueError as error:
    sys.exit(str(error))
' "$fresh"

stale=false
for name in "$@"; do
  target=functions/$name
  uv pip compile --quiet --no-header --no-annotate --python-platform linux --python-version 3.11 \
    --constraints constraints.txt "$target/requirements.in" >"$fresh/requirements.txt"
  if unpinned=$(grep -vxFf constraints.txt "$fresh/requirements.txt"); then
    echo "constraints.txt does not pin what $name needs: $unpinned" >&2
    exit 1
  fi
  printf '[[build.env]]\nname = "%s"\nvalue = "%s"\n\n' \
    GOOGLE_FUNCTION_TARGET "$name" GOOGLE_PYTHON_VERSION 3.13.x >"$fresh/project.toml"
  items=(storewright requirements.txt)
  # A function with a Dockerfile is not built by buildpacks.
  [ -f "$target/Dockerfile" ] || items+=(project.toml)
  for item in "${items[@]}"; do
    if ! $check; then
      rm -rf "${target:?}/$item"
      cp -R "$fresh/$item" "$target/$item"
    elif [ ! -e "$target/$item" ]; then
      echo "missing: $target/$item" >&2
      stale=true
    elif ! differing=$(LC_ALL=C diff -rqN -x __pycache__ "$fresh/$item" "$target/$item"); then
      echo "$differing" | sed -E 's/^Files .* and (.*) differ$/stale: \1/' >&2
      stale=true
    fi
  done
done

if $stale; then echo "Run ./vendor.sh to refresh." >&2; exit 1; fi
if $check; then echo "Up to date: $*"; else echo "Vendored: $*"; fi
