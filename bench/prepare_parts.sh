#!/usr/bin/env bash
# Readies OpenSCAD files for make_part_workloads.py, and for a host without openscad: each one's mesh, its .csg, and
# kerf's cache of the nodes that it has meshed.
# usage: bench/prepare_parts.sh KERF FOLDER FILE.scad...       then: export XDG_CACHE_HOME=FOLDER/cache
set -euo pipefail
kerf=$1 out=$(realpath -m "${2:?usage: bench/prepare_parts.sh KERF FOLDER FILE.scad...}")
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$out"
for file in "$@"; do
  part=$out/$(basename "$file" .scad)
  echo "Preparing $file"
  [[ $part.stl -nt $file ]] || openscad -q --export-format binstl -o "$part.stl" "$file"
  openscad -q --render -o "$part.csg" "$file"
  POCL_CACHE_DIR=$scratch XDG_CACHE_HOME=$out/cache "$kerf" render "$part.csg" --size 8x8 --mode preview -o "$scratch/trial.png" 2>/dev/null
done
