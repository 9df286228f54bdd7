# shellcheck shell=bash
# Checks of the shape that docs/guides/architecture.md describes.

# Prints "A B" wherever the file A includes the header B. A file and its header have one name.
list_includes() {
  local root
  for root in src tfplugin6; do
    grep -rE '^#include "' "$root" --include='*.[ch]' --exclude-dir={tests,examples,include} |
      sed -E "s|\.[ch]:#include \"| $root/|; s|\.h\".*||"
  done
}

# The same wherever an object file under $1 uses a symbol of another.
list_symbol_uses() {
  find "$1" -name '*.c.o' ! -path '*/tests/*' ! -path '*/examples/*' -print0 | xargs -0 nm -A -P -g |
    sed -E "s|^$1/||; s|CMakeFiles/[^/]*/||; s|\.c\.o:||" |
    awk '$3 == "U" { used[++count] = $1 " " $2; next }
         { defined_in[$2] = $1 }
         END { for (i in used) { split(used[i], pair); if (pair[2] in defined_in) print pair[1], defined_in[pair[2]] } }'
}

# Fails if files include or call each other in a circle, which tsort then names.
check_no_circle_of_files() {
  { list_includes && list_symbol_uses "$1"; } | tsort >/dev/null ||
    die "these files depend on each other in a circle"
}

# Fails if a folder of src/ includes a header of one that comes after it.
check_order_of_layers() {
  local layers=(api rollout engine features kinds nodegroup sources resources commands) at above
  for ((at = 0; at + 1 < ${#layers[@]}; at++)); do
    above=$(IFS='|' && echo "${layers[*]:at+1}")
    ! grep -rnE "#include \"($above)/" "src/${layers[at]}" || die "src/${layers[at]} uses a layer above it"
  done
  ! grep -rnE '#include "tfplugin6/(call|schema|provider)\.h' src/api src/rollout ||
    die "src/api and src/rollout return results, and know no schema"
}

# Fails if the engine quotes an attribute of a kind or a feature, or one of Spot's labels.
check_engine_names_no_attribute() {
  local names
  names=$(grep -rhoE '(\.name = |_FIELD\()"[a-z_]+"' src/kinds src/features | grep -oE '"[a-z_]+"' |
    grep -vxE '"(id|name|kind)"' | sort -u)
  ! grep -rnF -e "$names" -e ngpc.rxt.io src/engine || die "the engine names an attribute or a label"
}
