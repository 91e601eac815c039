#!/usr/bin/env bash
# Races whole commands, in turns, and prints the best of several runs:
#   - a build with nothing to do, of 10,000 and of 100,000 assets, beside Ninja
#   - 500 small models beside gltfpack on every core, and one of them alone
#
# usage: build_bench.sh [FOLDER]
# The small models are copies of the .glb files under FOLDER, or else generated OBJ grids. galley
# cooks their embedded images too, which gltfpack does not. GALLEY names the program.
set -euo pipefail

galley=$(realpath "${GALLEY:-$(dirname "$0")/../../build/release/bin/galley}")
models=${1:+$(realpath "$1")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# race TITLE PEER OURS THEIRS [PREPARE]
race() {
  local commands=("$3" "$4") best=(0 0) side start took
  for _ in 1 2 3 4 5 6 7; do
    for side in 0 1; do
      eval "${5:-}"
      start=${EPOCHREALTIME/[.,]/}
      eval "${commands[side]}" >log 2>&1 || { cat log >&2; exit 1; }
      took=$((${EPOCHREALTIME/[.,]/} - start))
      if ((best[side] == 0 || took < best[side])); then best[side]=$took; fi
    done
  done
  awk -v title="$1" -v peer="$2" -v ours="${best[0]}" -v theirs="${best[1]}" 'BEGIN {
    printf "%-32s galley %8.1f ms  %-8s %8.1f ms  %5.2fx\n", title, ours / 1e3, peer, theirs / 1e3, theirs / ours
  }'
}

nothing_to_do() {
  mkdir "idle$1" && cd "idle$1"
  seq -f 'src/kit%.0f' 0 $(($1 / 100 - 1)) | xargs mkdir -p
  awk -v count="$1" 'BEGIN {
    print "rule cp\n  command = cp $in $out"
    for (i = 0; i < count; ++i) {
      name = "kit" int(i / 100) "/m" i ".obj"
      print "v 0 0 0\nv 1 0 0\nv 1 1 " i "\nf 1 2 3" > ("src/" name)
      close("src/" name)
      print "build copies/" name ": cp src/" name
    }
  }' >build.ninja
  ninja >/dev/null
  "$galley" build src -o out >/dev/null
  race "nothing to do, $1 assets" ninja '"$galley" build src -o out' ninja
  cd ..
}

write_grid() {
  awk -v seed="$1" -v side=20 'BEGIN {
    for (i = 0; i < side * side; ++i) print "v", i % side, sin(i * seed / 97), int(i / side) "\nvn 0 1 0"
    for (i = 1; i < side * (side - 1); ++i) {
      if (i % side) printf "f %d//%d %d//%d %d//%d %d//%d\n", i, i, i + side, i, i + side + 1, i, i + 1, i
    }
  }'
}

small_models() {
  local found=() i one
  mkdir -p small/src && cd small
  [ -z "$models" ] || mapfile -d '' found < <(find "$models" -iname '*.glb' -print0 | sort -z)
  for ((i = 0; i < 500; ++i)); do
    if ((${#found[@]})); then cp "${found[i % ${#found[@]}]}" "src/$i.glb"; else write_grid "$i" >"src/$i.obj"; fi
  done
  local gltfpack='gltfpack -cc -kn -vp 14 -vt 13 -vn 10'
  race "500 small models" gltfpack '"$galley" build src -o out --set missing_textures=warn' \
    "ls src | xargs -P $(nproc) -I F $gltfpack -i src/F -o out/F.glb" 'rm -rf out; mkdir out'
  one=$(echo src/1.*)
  race "one small model" gltfpack "\"\$galley\" cook $one -o out --set missing_textures=warn" \
    "$gltfpack -i $one -o out/one.glb"
  cd ..
}

small_models
nothing_to_do 10000
nothing_to_do 100000
